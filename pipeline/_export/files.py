"""The exports that are one file."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import polars as pl
import pyarrow.parquet as pq

from .selection import FORMAT_VERSION, Selection

DEALS_FORMAT = "crescent-deals"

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
    # An earlier Crescent's stand-ins are deals of Any, which may go out without being listed.
    in_packs = selection.going_out.filter(pl.col("collection").is_null())
    packs = selection.packs | dict(Counter(in_packs["key"]))
    head = {"format": DEALS_FORMAT, **selection.versions, "packs": packs}
    head["collections"] = list(selection.collections.values())
    with path.open("w", encoding="utf-8") as stream:
        stream.write(compact_json(head).removesuffix("}") + ',"deals":[')
        for index, row in enumerate(selection.rows()):
            stream.write(f"{',' if index else ''}\n{compact_json(row)}")
        stream.write(f'\n],"calendar":{compact_json(selection.calendar or None)}}}\n')


def _write_json_lines(selection: Selection, path: Path) -> None:
    """Polars would leave bare some characters in names that other programs take for line ends."""
    with path.open("w", encoding="utf-8") as stream:
        for part in _with_versions(selection):
            stream.writelines(f"{compact_json(row)}\n" for row in part.iter_rows(named=True))


def _write_parquet(selection: Selection, path: Path) -> None:
    parts = (p.to_arrow(compat_level=pl.CompatLevel.oldest()) for p in _with_versions(selection))
    schema = next(parts).schema
    with path.open("wb") as file, pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for part in parts:
            writer.write_table(part)


def _write_csv(selection: Selection, path: Path) -> None:
    names = pl.col("name", "collection").map_elements(_as_text, pl.String)
    # Without the byte-order mark, Excel reads UTF-8 names in the local code page.
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        for part in _with_versions(selection):
            cells = part.with_columns(names)
            lines = cells.write_csv(
                include_header=part.is_empty(), line_terminator="\r\n", quote_style="never"
            )
            stream.write(lines)


def _with_versions(selection: Selection) -> Iterator[pl.DataFrame]:
    """A file of bare rows has no other place for its versions. Its grader's is each row's own."""
    versions = [
        pl.lit(value, pl.Int64 if "version" in name else pl.String).alias(name)
        for name, value in selection.versions.items()
        if name != "grader_version"
    ]
    for part in selection.parts():
        yield part.select(pl.exclude("grader_version"), *versions, "grader_version")


def _as_text(name: str) -> str:
    """A user's name may be a formula, or a number such as 007. An apostrophe keeps it text."""
    text = _INNER_FORMULA.sub("'", name)
    if text and not text[0].isalpha():
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"'


def _write_sqlite(selection: Selection, path: Path) -> None:
    meta = {"format": DEALS_FORMAT, **selection.versions}
    parts = selection.parts()
    types = next(parts).schema.to_python()
    columns = ", ".join(f"{name} {_SQL_TYPES[kind]}" for name, kind in types.items())
    with closing(sqlite3.connect(path)) as database:
        database.executescript(_TABLES.format(version=FORMAT_VERSION, columns=columns))
        database.executemany("INSERT INTO meta VALUES (?, ?)", meta.items())
        for part in parts:
            database.executemany(
                f"INSERT INTO deals VALUES ({'?, ' * len(types)}NULL)", part.rows()
            )
        database.executemany(
            "INSERT INTO collections VALUES (:name, :title_en, :title_ru, :count)",
            selection.collections.values(),
        )
        database.commit()
        database.executescript(_INDEXES)


WRITERS = {"json": _write_json, "jsonl": _write_json_lines, "csv": _write_csv}
WRITERS |= {"parquet": _write_parquet, "sqlite": _write_sqlite}
