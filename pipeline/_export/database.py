"""The export that is one SQLite file."""

import sqlite3
from contextlib import closing
from pathlib import Path

from .choices import FORMAT_VERSION
from .selection import Selection
from .text_files import DEALS_FORMAT

_SQL_TYPES = {str: "TEXT", int: "INTEGER", bool: "INTEGER", float: "REAL"}

# No journal: the file is a temporary one until it is whole.
_TABLES = f"""
PRAGMA journal_mode = OFF;
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE meta (key TEXT PRIMARY KEY, value);
"""
_INDEXES = """
CREATE UNIQUE INDEX deals_by_id ON deals (id);
CREATE UNIQUE INDEX deals_by_number ON deals (pack, number);
CREATE UNIQUE INDEX deals_by_date ON deals (date) WHERE date IS NOT NULL;
"""


def write_sqlite(selection: Selection, path: Path) -> None:
    meta = {"format": DEALS_FORMAT, **selection.versions}
    columns = ", ".join(f"{name} {_SQL_TYPES[kind]}" for name, kind in selection.columns.items())
    values = ", ".join(f":{name}" for name in selection.columns)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(_TABLES)
        database.execute(f"CREATE TABLE deals ({columns})")
        database.executemany("INSERT INTO meta VALUES (?, ?)", meta.items())
        database.executemany(f"INSERT INTO deals VALUES ({values})", selection.rows())
        database.commit()
        database.executescript(_INDEXES)
