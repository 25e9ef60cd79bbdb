"""Parquet files: packs, attachments and shards, read and written a row group at a time."""

import hashlib
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from io import FileIO
from itertools import zip_longest
from pathlib import Path
from typing import IO

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import JsonValue, ValidationError

from pipeline._grading.columns import Row

from .atomic import checksum, replacing
from .json_files import FORMAT_VERSION, DamagedFileError, require_known_format
from .layout import Layout
from .manifest import Attachment, AttachmentKind, Manifest, PackFile, Schema, Settings

CHECKING_THREADS = 4
UNREADABLE = (DamagedFileError, pa.ArrowException, OSError, UnicodeDecodeError)
"""What reading a damaged table may raise."""

EVERY_POSITION = range(1, sys.maxsize)
VERSION_KEY = "crescent.format_version"

# Fixed, so that the same rows give the same bytes however many releases brought them.
_GROUP_ROWS = 2000
# An attachment's footer says what it is, so that a lost manifest can be rebuilt.
_FOOTER_KEY = b"crescent.attachment"
# A pack's footer has the counts of all four, so that half a copy of them is not taken for whole.
_COUNTS_KEY = b"crescent.counts"


class StoredTable:
    """A file that is held open, and so stays the same when another takes its name.

    `path` names it in messages. With `staged`, a file there is taken first.
    """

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
        path, (version, columns) = self.path, self.schema
        try:
            file = pq.ParquetFile(self._content, pre_buffer=False)
            stamp = int((file.metadata.metadata or {})[VERSION_KEY.encode()])
        except KeyError:
            raise DamagedFileError(f"{path} has no format version") from None
        except (pa.ArrowException, OSError, ValueError):
            raise DamagedFileError(f"{path} is cut short or is not Parquet") from None
        require_known_format(path, stamp)
        if columns and not file.schema_arrow.equals(columns):
            raise DamagedFileError(f"{path} does not have the columns of format version {version}")
        return file

    def scan(self) -> pl.LazyFrame:
        return pl.scan_parquet(self._content)

    def rows(self, positions: range = EVERY_POSITION) -> Iterator[Row]:
        """Row groups that hold none of the positions are skipped."""
        file, first = self.table(), 1
        for group in range(file.num_row_groups):
            count = file.metadata.row_group(group).num_rows
            start, stop = max(positions.start - first, 0), min(positions.stop - first, count)
            if start < stop:
                rows = file.read_row_group(group, use_threads=False)[start:stop]
                for batch in rows.to_batches(_GROUP_ROWS):
                    yield from batch.to_pylist()
            first += count

    @cached_property
    def checksum(self) -> str:
        return hashlib.file_digest(self._content, "sha256").hexdigest()

    def count(self) -> int:
        """The rows that it claims to hold, and none if it cannot be opened."""
        try:
            return int(self.table().metadata.num_rows)
        except DamagedFileError:
            return 0

    def counts_beside(self) -> dict[str, int] | None:
        """Of the packs that were written with this one. Earlier versions did not note them."""
        noted = self.table().metadata.metadata.get(_COUNTS_KEY)
        return dict(json.loads(noted)) if noted else None

    def ids(self) -> list[str]:
        return list(self.table().read(["id"], use_threads=False)["id"].to_pylist())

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

    def has_rows_of(self, other: "StoredTable") -> bool:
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


def open_writer(file: IO[bytes], schema: Schema) -> pq.ParquetWriter:
    # PyArrow gets no paths: it takes only those that are UTF-8, and some of them for addresses.
    writer = pq.ParquetWriter(
        file, schema.columns, compression="zstd", write_statistics=False, store_schema=False
    )
    writer.add_key_value_metadata({VERSION_KEY: str(schema.format_version)})
    return writer


@contextmanager
def _writing(path: Path, schema: Schema) -> Iterator[pq.ParquetWriter]:
    with replacing(path) as new, new.open("wb") as file, open_writer(file, schema) as writer:
        yield writer


class PackWriter:
    def __init__(self, pack: str, schema: Schema, writer: pq.ParquetWriter) -> None:
        self.count = 0
        self.hint_wins = 0
        self._pack = pack
        self._schema = schema
        self._writer = writer
        self._rows: list[Row] = []

    def copy(self, pack: StoredTable) -> None:
        """Start with the rows of an existing pack."""
        file = pack.table()
        for index in range(file.num_row_groups):
            group = file.read_row_group(index, use_threads=False)
            if len(group) == _GROUP_ROWS and not self._rows:
                self._writer.write_table(group)
                self.count += len(group)
                self.hint_wins += group["hint_won"].to_pylist().count(True)
            else:
                for row in group.to_pylist():
                    self.add(row)

    def add(self, row: Row) -> None:
        self.count += 1
        self.hint_wins += row["hint_won"]
        self._rows.append(row | {"pack": self._pack, "position": self.count})
        if len(self._rows) == _GROUP_ROWS:
            self.flush()

    def note_counts(self, counts: dict[str, int]) -> None:
        self._writer.add_key_value_metadata({_COUNTS_KEY: json.dumps(counts)})

    def flush(self) -> None:
        if self._rows:
            self._writer.write_table(pa.Table.from_pylist(self._rows, self._schema.columns))
            self._rows = []


@contextmanager
def writing_pack(path: Path, pack: str, schema: Schema) -> Iterator[PackWriter]:
    with _writing(path, schema) as parquet:
        writer = PackWriter(pack, schema, parquet)
        yield writer
        writer.flush()


def write_attachment(
    layout: Layout,
    manifest: Manifest,
    kind: AttachmentKind,
    name: str,
    notes: dict[str, JsonValue],
    rows: pl.DataFrame,
) -> Manifest:
    """The manifest with this table, in the place of any of the same kind and name."""
    entry = Attachment(kind=kind, name=name, notes=notes, count=len(rows), sha256="")
    version, columns = _attachment_schema(entry, manifest)
    table = rows.to_arrow(compat_level=pl.CompatLevel.oldest())
    if columns:
        table = table.select(columns.names).cast(columns)
    path = layout.packs / entry.file
    with _writing(path, Schema(version, table.schema)) as out:
        out.write_table(table)
        out.add_key_value_metadata({_FOOTER_KEY: entry.model_dump_json()})
    entries = {each.file: each for each in manifest.attachments}
    entries[entry.file] = entry.model_copy(update={"sha256": checksum(path)})
    return manifest.model_copy(update={"attachments": tuple(entries.values())})


def describe_attachment(path: Path) -> Attachment | None:
    """The manifest's entry for a file, unless that is damaged or is no attachment."""
    file = StoredTable(path, Schema(FORMAT_VERSION, None))
    try:
        entry = Attachment.model_validate_json(file.table().metadata.metadata[_FOOTER_KEY])
        whole = sum(1 for _ in file.rows()) == entry.count and path.match(entry.file)
    except (*UNREADABLE, KeyError, ValidationError):
        return None
    return entry.model_copy(update={"sha256": file.checksum}) if whole else None


def open_files(
    packs: Path, manifest: Manifest, staged: Path | None = None
) -> dict[str, StoredTable]:
    return {
        name: StoredTable(
            packs / name,
            _attachment_schema(entry, manifest)
            if isinstance(entry, Attachment)
            else manifest.pack_schema,
            staged / name if staged else None,
        )
        for name, entry in manifest.files.items()
    }


def _attachment_schema(attachment: Attachment, settings: Settings) -> Schema:
    """Attachments came with format 2. A collection has its deals' format, if that is later."""
    version, columns = settings.shard_schema
    return Schema(max(version, 2), columns) if attachment.kind == "collection" else Schema(2, None)


def damage_in_packs(folder: Path) -> list[str]:
    """Of any folder that is laid out like `packs`."""
    path = folder / "manifest.json"
    if not (manifest := Manifest.read_if_sound(path)):
        return [f"{path} is {'damaged' if path.exists() else 'missing'}"]
    files = open_files(folder, manifest)
    found = (files[name].damage(entry) for name, entry in manifest.files.items())
    return list(filter(None, found))
