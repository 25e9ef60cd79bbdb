"""Pack files, read and written a row group at a time."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from pipeline._grading.columns import Row
from pipeline._store.atomic import replacing
from pipeline._store.open_file import OpenFile
from pipeline._store.schemas import Schema, open_writer

# Fixed, so that the same rows give the same bytes however many releases brought them.
_GROUP_ROWS = 2000


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_pack(pack: OpenFile, positions: range) -> Iterator[Row]:
    """The rows at these positions, skipping the row groups that hold none of them."""
    if not positions:
        return
    file, first = pack.table(), 1
    for group in range(file.num_row_groups):
        count = file.metadata.row_group(group).num_rows
        start, stop = max(positions.start - first, 0), min(positions.stop - first, count)
        if start < stop:
            yield from file.read_row_group(group, use_threads=False)[start:stop].to_pylist()
        first += count


class PackWriter:
    def __init__(self, pack: str, schema: Schema, writer: pq.ParquetWriter) -> None:
        self.count = 0
        self.hint_wins = 0
        self._pack = pack
        self._schema = schema
        self._writer = writer
        self._rows: list[Row] = []

    def copy(self, pack: OpenFile) -> None:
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

    def flush(self) -> None:
        if self._rows:
            self._writer.write_table(pa.Table.from_pylist(self._rows, self._schema.columns))
            self._rows = []


@contextmanager
def writing_pack(path: Path, pack: str, schema: Schema) -> Iterator[PackWriter]:
    with replacing(path) as temporary, open_writer(temporary, schema) as parquet:
        writer = PackWriter(pack, schema, parquet)
        yield writer
        writer.flush()
