"""Parquet and SQLite files, of which only the chosen columns are ever read."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from .notes import Remark, UnreadableError, listed

ChooseColumns = Callable[[list[str]], list[str]]
"""Takes a table's column names and gives those to read, or raises `UnreadableError`."""


def cell_text(value: object) -> str:
    if type(value) is str:
        return value
    match value:
        case None:
            return ""
        case bytes():
            return value.decode(errors="backslashreplace")
        case float() if value.is_integer():
            # Data frames turn a column of whole numbers into floats as soon as one is missing.
            return str(int(value))
        case list() | dict():
            return json.dumps(value, default=str, ensure_ascii=False)
        case _:
            return str(value)


def parquet_slices(path: Path, choose: ChooseColumns, rows: int) -> Iterator[dict[str, Any]]:
    """The chosen columns as Arrow arrays of text, so many rows at a time."""
    # PyArrow takes a moment to load, and most files that users bring are text.
    import pyarrow
    from pyarrow import parquet

    try:
        with path.open("rb") as stream:
            table = parquet.ParquetFile(stream, pre_buffer=False)
            columns = choose(table.schema_arrow.names)
            for part in table.iter_batches(rows, columns=columns, use_threads=False):
                named = zip(part.schema.names, part.columns, strict=True)
                yield {name: _as_text(array) for name, array in named if name in columns}
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        reason = str(error).partition("\n")[0]
        raise UnreadableError(f"the Parquet file is damaged or cut short ({reason})") from None


def _as_text(array: Any) -> Any:
    """Through Arrow where it can: Python's own dates end in the year 9999."""
    import pyarrow

    if pyarrow.types.is_timestamp(array.type):
        array = array.cast(pyarrow.timestamp(array.type.unit))
    with suppress(pyarrow.ArrowException, ValueError):
        text = array.cast(pyarrow.string())
        text.validate(full=True)
        return text.fill_null("")
    if pyarrow.types.is_string(array.type) or pyarrow.types.is_large_string(array.type):
        array = array.cast(pyarrow.binary())
    return pyarrow.array(map(_scalar_text, array), pyarrow.string())


def _scalar_text(scalar: Any) -> str:
    try:
        return cell_text(scalar.as_py())
    except (OverflowError, ValueError, LookupError):
        return "<value out of range>"


@contextmanager
def open_sqlite(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            database.text_factory = lambda data: data.decode(errors="backslashreplace")
            yield database
    except (sqlite3.Error, UnicodeError) as error:
        raise UnreadableError(f"the SQLite file cannot be read ({error})") from None


def sqlite_table(
    database: sqlite3.Connection, choose: ChooseColumns, name: str
) -> tuple[str, list[str], list[Remark]]:
    """The table or view called `name`, else the only table that will do; its columns; any note."""
    fit, refusals = {}, []
    query = "SELECT name FROM sqlite_master WHERE type = 'table' OR type = 'view' AND name LIKE ?"
    for (table,) in database.execute(query, [name]):
        columns = database.execute("SELECT name FROM pragma_table_info(?)", [table])
        try:
            fit[table] = choose([column for (column,) in columns])
        except UnreadableError as error:
            refusals.append(f"\n  in {listed([table])}, {error}")
    if not fit:
        raise UnreadableError(f"no table holds {name}{''.join(refusals[:5])}")
    chosen = [table for table in fit if table.lower() == name] or list(fit)
    if len(chosen) > 1:
        raise UnreadableError(f"several tables will do ({listed(fit)}): call one of them {name}")
    table, wanted = chosen[0], fit.pop(chosen[0])
    note = Remark(0, f"only the table {listed([table])} is read, not {listed(fit)}")
    return table, wanted, [note] if fit else []


def select_rows(database: sqlite3.Connection, table: str, columns: Iterable[str]) -> sqlite3.Cursor:
    """In the table's own order, which an index that covers these columns would change."""
    source, *names = ['"' + name.replace('"', '""') + '"' for name in (table, *columns)]
    return database.execute(f"SELECT {', '.join(names)} FROM {source} NOT INDEXED")
