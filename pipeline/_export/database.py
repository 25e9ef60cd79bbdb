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
CREATE TABLE collections (name TEXT PRIMARY KEY, title_en TEXT, title_ru TEXT, count INTEGER);
"""
_INDEXES = """
CREATE {unique} INDEX deals_by_id ON deals (id);
CREATE {unique} INDEX deals_by_number ON deals (pack, number);
CREATE UNIQUE INDEX deals_by_date ON deals (date) WHERE date IS NOT NULL;
CREATE UNIQUE INDEX deals_by_step ON deals (collection, number) WHERE collection IS NOT NULL;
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
        database.executemany(
            "INSERT INTO collections VALUES (:name, :title_en, :title_ru, :count)",
            map(selection.described, selection.collections),
        )
        database.commit()
        # A deal has a row in its pack, and one in each collection that holds it.
        database.executescript(_INDEXES.format(unique="" if selection.collections else "UNIQUE"))
