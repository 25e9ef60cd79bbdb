"""A stored table that is held open, and so stays the same when another takes its name."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from io import FileIO
from itertools import zip_longest
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from pipeline._grading.columns import Row
from pipeline._store.json_files import DamagedFileError
from pipeline._store.manifest import Attachment, PackFile
from pipeline._store.schemas import Schema, open_table

CHECKING_THREADS = 4
UNREADABLE = (DamagedFileError, pa.ArrowException, OSError, UnicodeDecodeError)
"""What reading a damaged table may raise."""

_ROWS_AT_ONCE = 1000


class OpenFile:
    """`path` names it in messages. With `staged`, a file there is taken first."""

    def __init__(self, path: Path, schema: Schema, staged: Path | None = None) -> None:
        self.path, self.schema = path, schema
        self._file: FileIO | None = None
        for place in filter(None, (staged, path)):
            with suppress(FileNotFoundError, NotADirectoryError):
                self._file = self._file or FileIO(place)

    def __del__(self) -> None:
        if self._file:
            self._file.close()

    def table(self) -> pq.ParquetFile:
        """It can be read for as long as this object lives."""
        return open_table(self.path, self.schema, self._content)

    def scan(self) -> pl.LazyFrame:
        return pl.scan_parquet(self._content)

    def rows(self) -> Iterator[Row]:
        for rows in self.table().iter_batches(_ROWS_AT_ONCE, use_threads=False):
            yield from rows.to_pylist()

    @cached_property
    def checksum(self) -> str:
        return hashlib.file_digest(self._content, "sha256").hexdigest()

    def count(self) -> int:
        """The rows that it claims to hold, and none if it cannot be opened."""
        try:
            return int(self.table().metadata.num_rows)
        except DamagedFileError:
            return 0

    def damage(self, expected: PackFile | Attachment) -> str | None:
        try:
            count = self.table().metadata.num_rows
        except DamagedFileError as error:
            return str(error)
        if self.checksum != expected.sha256:
            return f"{self.path} does not match the manifest's checksum"
        if count != expected.count:
            return f"{self.path} holds {count:,} deals, but the manifest says {expected.count:,}"
        return None

    def has_rows_of(self, other: "OpenFile") -> bool:
        """Equal rows need not be equal bytes: those differ between versions of PyArrow."""
        try:
            if self.checksum == other.checksum:
                return True
            return all(ours == theirs for ours, theirs in zip_longest(self.rows(), other.rows()))
        except UNREADABLE:
            return False

    @property
    def _content(self) -> FileIO:
        if self._file is None:
            raise DamagedFileError(f"{self.path} is missing")
        self._file.seek(0)  # Polars takes a file from where it stands.
        return self._file
