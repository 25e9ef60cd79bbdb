"""The exports that are one file."""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from pipeline._grading.deals import Row
from pipeline._grading.levels import ANY

from .selection import FORMAT_VERSION, Selection

DEALS_FORMAT = "crescent-deals"

_GROUP_ROWS = 10_000
_SQL_TYPES = {str: "TEXT", int: "INTEGER", bool: "INTEGER", float: "REAL"}

# A spreadsheet that expects another separator starts a cell there, even between quotes.
_INNER_FORMULA = re.compile(r"""(?<=[;|\t\r\n])(?=[ "']*[-=+@])""")

# No journal: the file is a temporary one until it is whole. Android's Room needs a type for each
# column and a key that is never null. A BLOB column keeps numbers and texts as they are.
_TABLES = """
PRAGMA journal_mode = OFF;
PRAGMA user_version = {version};
CREATE TABLE meta (key TEXT NOT NULL PRIMARY KEY, value BLOB);
CREATE TABLE collections (
    name TEXT NOT NULL PRIMARY KEY, title_en TEXT, title_ru TEXT, count INTEGER
);
CREATE TABLE deals ({columns}, row_id INTEGER NOT NULL PRIMARY KEY);
"""
# A deal has a row in its pack, and one in each collection that holds it, so its id is no key.
_INDEXES = """
CREATE INDEX deals_by_id ON deals (id);
CREATE INDEX deals_by_number ON deals (pack, number);
CREATE UNIQUE INDEX deals_by_date ON deals (date) WHERE date IS NOT NULL;
CREATE UNIQUE INDEX deals_by_step ON deals (collection, number) WHERE collection IS NOT NULL;
"""


def compact_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def _write_json(selection: Selection, path: Path) -> None:
    """One document with a deal a line, written as the rows come."""
    packs = {pack: selection.counts[pack] for pack in selection.packs}
    if ANY in selection.keys:  # An earlier Crescent's stand-ins go out as deals of Any.
        packs[ANY] = len(selection.going_out.filter(key=ANY))
    head = {"format": DEALS_FORMAT, **selection.versions, "packs": packs}
    head["collections"] = [selection.described(key) for key in selection.collections]
    with path.open("w", encoding="utf-8") as stream:
        stream.write(compact_json(head).removesuffix("}") + ',"deals":[')
        for index, row in enumerate(selection.rows()):
            stream.write(f"{',' if index else ''}\n{compact_json(row)}")
        stream.write(f'\n],"calendar":{compact_json(selection.calendar or None)}}}\n')


def _write_json_lines(selection: Selection, path: Path) -> None:
    with path.open("w", encoding="utf-8") as stream:
        stream.writelines(f"{compact_json(row)}\n" for row in _versioned_rows(selection))


def _write_parquet(selection: Selection, path: Path) -> None:
    versions = {name: int if name.endswith("_version") else str for name in selection.versions}
    empty, rows = pl.DataFrame(schema=selection.columns | versions), _versioned_rows(selection)
    schema = empty.to_arrow(compat_level=pl.CompatLevel.oldest()).schema
    with path.open("wb") as file, pq.ParquetWriter(file, schema, compression="zstd") as out:
        while group := list(islice(rows, _GROUP_ROWS)):
            out.write_table(pa.Table.from_pylist(group, schema))


def _write_csv(selection: Selection, path: Path) -> None:
    # Without the byte-order mark, Excel reads UTF-8 names in the local code page.
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        print(*selection.columns | selection.versions, sep=",", end="\r\n", file=stream)
        for row in _versioned_rows(selection):
            print(*map(_csv_cell, row, row.values()), sep=",", end="\r\n", file=stream)


def _versioned_rows(selection: Selection) -> Iterator[Row]:
    """A file of bare rows has no other place for its versions. Its grader's is each row's own."""
    return (row | selection.versions | row for row in selection.rows())


def _csv_cell(column: str, value: object) -> str:
    """A user's name may be a formula, or a number such as 007. An apostrophe keeps it text."""
    if not isinstance(value, str):
        return "" if value is None else compact_json(value)
    if column not in ("name", "collection"):
        return value
    text = _INNER_FORMULA.sub("'", value)
    if text and not text[0].isalpha():
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"'


def _write_sqlite(selection: Selection, path: Path) -> None:
    meta = {"format": DEALS_FORMAT, **selection.versions}
    columns = ", ".join(f"{name} {_SQL_TYPES[kind]}" for name, kind in selection.columns.items())
    values = ", ".join(f":{name}" for name in selection.columns)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(_TABLES.format(version=FORMAT_VERSION, columns=columns))
        database.executemany("INSERT INTO meta VALUES (?, ?)", meta.items())
        database.executemany(f"INSERT INTO deals VALUES ({values}, NULL)", selection.rows())
        database.executemany(
            "INSERT INTO collections VALUES (:name, :title_en, :title_ru, :count)",
            map(selection.described, selection.collections),
        )
        database.commit()
        database.executescript(_INDEXES)


WRITERS = {"json": _write_json, "jsonl": _write_json_lines, "csv": _write_csv}
WRITERS |= {"parquet": _write_parquet, "sqlite": _write_sqlite}
