"""Deals in Parquet and SQLite files, which have rows and no lines."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path

from crescent_core.errors import quoted

from .records import Record, UnreadableError, find_heading, heading_of, is_known_heading, record_of

_COLUMNS_SHOWN = 12
_BATCH_ROWS = 4096


def read_parquet(path: Path) -> Iterator[Record]:
    # PyArrow takes a moment to load, and most files that users bring are text.
    import pyarrow
    from pyarrow import parquet

    try:
        with path.open("rb") as stream:
            table = parquet.ParquetFile(stream)
            columns = table.schema_arrow.names
            board = _board_column(columns)
            batches = table.iter_batches(_BATCH_ROWS, columns=[*filter(is_known_heading, columns)])
            yield from _records((row for batch in batches for row in batch.to_pylist()), board)
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        reason = str(error).partition("\n")[0]
        raise UnreadableError(f"the Parquet file is damaged or cut short ({reason})") from None


def read_sqlite(path: Path) -> Iterator[Record]:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            database.row_factory = sqlite3.Row
            table, board = _deals_table(database)
            name = table.replace('"', '""')
            yield from _records(map(dict, database.execute(f'SELECT * FROM "{name}"')), board)
    except (sqlite3.Error, UnicodeError) as error:
        raise UnreadableError(f"the SQLite file cannot be read ({error})") from None


def _deals_table(database: sqlite3.Connection) -> tuple[str, str]:
    """The table called deals, or else the only one with a board column; and that column."""
    boards = {}
    for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
        columns = database.execute("SELECT name FROM pragma_table_info(?)", [table])
        if board := find_heading("board", (name for (name,) in columns)):
            boards[table] = board
    if "deals" in boards:
        return "deals", boards["deals"]
    if len(boards) == 1:
        return boards.popitem()
    if not boards:
        raise UnreadableError("no table has a column called board")
    raise UnreadableError(f"several tables hold boards ({_listed(boards)}): call one of them deals")


def _board_column(columns: list[str]) -> str:
    if board := find_heading("board", columns):
        return board
    raise UnreadableError(f"no column is called board; there are {_listed(columns)}")


def _listed(names: Iterable[str]) -> str:
    return ", ".join(map(quoted, list(names)[:_COLUMNS_SHOWN]))


def _records(rows: Iterable[Mapping[str, object]], board: str) -> Iterator[Record]:
    for number, row in enumerate(rows, 1):
        cells = {heading_of(column): _text(value) for column, value in row.items()}
        yield record_of(number, _text(row[board]), cells)


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case bytes():
            return value.decode(errors="replace")
        case float() if value.is_integer():
            # Data frames turn a column of whole numbers into floats as soon as one is missing.
            return str(int(value))
        case _:
            return str(value)
