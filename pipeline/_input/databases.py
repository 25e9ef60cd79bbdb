"""Parquet, SQLite and Polars frames as frames of text. Their libraries are loaded late."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from . import limits
from .notes import listed
from .tables import Frame, Table, lots

ROWS_AT_ONCE = 25_000
_BYTES_OF_A_ROW = 20  # Even an empty one takes time and memory.
_QUERY_SECONDS = 4  # And one more for each megabyte of the database.


def _require_size(table: Table, rows: int, size: float) -> None:
    most = max(limits.MAX_UNPACKED, limits.MAX_GROWTH * table.source.stat().st_size)
    if size + rows * _BYTES_OF_A_ROW > most:
        raise table.error(0, f"the columns that are read may unpack to at most {most:,} bytes")


def _parquet_frames(table: Table) -> Iterator[Frame]:
    from pyarrow import ArrowException, parquet

    try:
        with table.source.open("rb") as stream:
            file = parquet.ParquetFile(stream, pre_buffer=False)
            names = table.pick(0, file.schema_arrow.names)
            _measure_parquet(table, stream, file.metadata, names)
            yield from arrow_frames(
                file.iter_batches(2 * ROWS_AT_ONCE, columns=names, use_threads=False)
            )
    except (ArrowException, OSError, OverflowError, KeyError) as error:
        raise table.error(0, f"the Parquet file is damaged or cut short ({error})") from None


def _measure_parquet(table: Table, stream: Any, metadata: Any, names: list[str]) -> None:
    """A text that is stored once may stand in every row. So it is counted before it is read."""
    from pyarrow import compute, parquet, types

    size, texts = 0, dict[str, bool]()
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        for chunk in map(group.column, range(group.num_columns)):
            path = chunk.path_in_schema
            if path.startswith(tuple(names)):
                size += chunk.total_uncompressed_size + chunk.num_values
                by_prefix = "DELTA_BYTE_ARRAY" in chunk.encodings
                if chunk.physical_type == "BYTE_ARRAY" and (by_prefix or chunk.has_dictionary_page):
                    texts[path] = texts.get(path) or by_prefix
    _require_size(table, metadata.num_rows, size)
    for path, by_prefix in texts.items():
        file = parquet.ParquetFile(stream, read_dictionary=[] if by_prefix else [path])
        for part in file.iter_batches(100 if by_prefix else 250_000, columns=[path]):
            leaf = part[0]
            while types.is_nested(leaf.type):
                leaf = leaf.field(0) if types.is_struct(leaf.type) else leaf.values
            if types.is_dictionary(leaf.type):
                size += compute.binary_length(leaf.dictionary).take(leaf.indices).sum().as_py() or 0
            size += leaf.nbytes * by_prefix
            _require_size(table, 0, size)


def arrow_frames(parts: Iterator[Any]) -> Iterator[Frame]:
    first = 1
    for part in parts:
        columns = dict(zip(part.schema.names, map(_arrow_texts, part.columns), strict=True))
        yield range(first, first + len(part)), columns
        first += len(part)


def _arrow_texts(array: Any) -> Any:
    import polars as pl
    import pyarrow

    if pyarrow.types.is_timestamp(array.type):
        array = array.cast(pyarrow.timestamp(array.type.unit))  # In UTC.
    try:
        texts = array.cast(pyarrow.string())
        texts.validate(full=True)
    except pyarrow.ArrowException:
        return array.to_pylist()
    return pl.Series(texts)


def _sqlite_frames(table: Table) -> Iterator[Frame]:
    """Reading a database in WAL mode makes -wal and -shm files, unless its owner has them open."""
    path = original = table.source.resolve()
    before = path.stat()
    with path.open("rb") as stream:
        is_idle = stream.read(19).endswith(b"\2") and not Path(f"{path}-shm").exists()
    has_wal = Path(f"{path}-wal").exists()
    with TemporaryDirectory() as folder:
        if is_idle and has_wal:  # As in a backup. The -wal file holds the latest rows.
            shutil.copyfile(f"{path}-wal", Path(folder, "copy-wal"))
            path = shutil.copyfile(path, Path(folder, "copy"))
        uri = f"{path.as_uri()}?mode=ro&immutable={is_idle and not has_wal}"
        try:
            with closing(sqlite3.connect(uri, uri=True)) as database:
                yield from _table_frames(table, database, before.st_size)
        except sqlite3.Error as error:
            raise table.error(0, f"the SQLite file cannot be read ({error})") from None
    if is_idle and original.stat().st_mtime_ns != before.st_mtime_ns:
        raise table.error(0, "the database changed while it was read: try again")


def _table_frames(table: Table, database: sqlite3.Connection, size: int) -> Iterator[Frame]:
    chosen, names = _chosen_table(table, database)
    source, *columns = ('"' + name.replace('"', '""') + '"' for name in (chosen, *names))

    # A view or a generated column is a program, and may never end. So it is run once beforehand.
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 5 * limits.MAX_LINE)
    seconds = _QUERY_SECONDS + size // 1_000_000
    deadline = time.monotonic() + seconds
    database.set_progress_handler(lambda: time.monotonic() > deadline, 1_000)
    lengths = " + ".join(f"total(length({column}))" for column in columns)
    try:
        measures = database.execute(f"SELECT count(*), {lengths} FROM {source}").fetchone()
    except sqlite3.Error as error:
        most = f"{seconds:,} s, and a value {5 * limits.MAX_LINE:,} bytes"
        raise sqlite3.Error(f"{error}; a view may take {most}") from None
    _require_size(table, *measures)
    database.set_progress_handler(None, 0)

    # In the table's own order, which an index that covers these columns would change.
    rows = database.execute(f"SELECT {', '.join(columns)} FROM {source} NOT INDEXED")
    for lot in lots(enumerate(rows, 1), ROWS_AT_ONCE):
        numbers, values = zip(*lot, strict=True)
        yield numbers, dict(zip(names, zip(*values, strict=True), strict=True))


def _chosen_table(table: Table, database: sqlite3.Connection) -> tuple[str, list[str]]:
    """The table or view that is called as its rows are, else the one table that fits best."""
    tables: dict[str, list[str]] = {}
    query = """SELECT t.name, c.name FROM sqlite_master t, pragma_table_xinfo(t.name) c
               WHERE t.type = 'table' OR t.type = 'view' AND t.name LIKE ?"""
    for name, column in database.execute(query, [table.noun]):
        tables.setdefault(name, []).append(column)
    flaws = {
        name: (len(table.missing(tables[name])), name.lower() != table.noun) for name in tables
    }
    best = [name for name in tables if flaws[name] == min(flaws.values())]
    if len(best) != 1:
        cause = f"no single table holds the {table.noun}: call one of {listed(tables)} so"
        raise table.error(0, cause)
    return best[0], table.pick(0, tables[best[0]])


DATABASES = {"Parquet": _parquet_frames, "SQLite": _sqlite_frames}
