"""Reads back the export that a new one is to replace, whichever release wrote it."""

import csv
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import polars as pl

from pipeline._grading.deals import Row
from pipeline._input.deals import APOSTROPHE
from pipeline._store.changes import collection_key
from pipeline._store.sealed import scan_tables

from .selection import COLUMNS

_EVER_EXPORTED = {*COLUMNS, "format_version", "hint_version", "hint_owner", "hint_fingerprint"}
_PLACES = {"key": str, "number": int, "id": str, "date": str}
# A damaged file shows players nothing, and must not stop the export that would mend it.
_DAMAGED = (
    *(OSError, ValueError, LookupError, TypeError),
    *(csv.Error, sqlite3.Error, pl.exceptions.PolarsError),
)


class EarlierExport(NamedTuple):
    places: pl.DataFrame
    """Each row's `key`, `number`, `id` and `date`. There are none if nothing was exported."""
    notes: Row
    """What a web export's index and record say. Empty for a file."""


def read_export(out: Path, form: str) -> EarlierExport:
    notes: Row = {}
    for name in ("index", "record"):
        with suppress(*_DAMAGED):
            notes |= json.loads((out / f"data/{name}.json").read_bytes())
    files = out.glob("data/packs/*/*.json") if form == "web" else [out]
    return EarlierExport(pl.DataFrame(_places(files, form), _PLACES, orient="row"), notes)


def added_columns(out: Path, form: str) -> list[str]:
    """Those that somebody has added to a table. A database has a guard of its own."""
    names: Iterable[str] = ()
    if out.is_file() and form != "sqlite":
        with suppress(*_DAMAGED):
            if form == "parquet":
                names = scan_tables([out]).collect_schema()
            else:
                names = next(_rows(out, form), {})
    return [name for name in names if name and name not in _EVER_EXPORTED]


def _places(files: Iterable[Path], form: str) -> Iterator[tuple[object, ...]]:
    for path in filter(Path.is_file, files):  # Reading a pipe would wait for ever.
        with suppress(*_DAMAGED):
            for row in _rows(path, form):
                name = row.get("collection")  # The first release had no such column.
                key = collection_key(name) if name else row["pack"]
                yield key, int(row["number"]), row["id"], row["date"] or None


def _rows(path: Path, form: str) -> Iterator[Row]:
    if form == "web":
        yield from json.loads(path.read_bytes())["deals"]
    elif form == "sqlite":
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            database.row_factory = sqlite3.Row
            yield from map(dict, database.execute("SELECT * FROM deals"))
    elif form == "parquet":
        rows = scan_tables([path]).select("pack", "collection", "number", "id", "date")
        yield from rows.collect().iter_rows(named=True)
    else:
        with path.open(encoding="utf-8-sig", newline="") as file:
            if form == "csv":
                for row in csv.DictReader(file, restval=""):
                    yield row | {"collection": APOSTROPHE.sub("", row.get("collection", ""))}
            else:  # A JSON export has a deal a line too, and may not fit in memory whole.
                deals = (line.rstrip(",\r\n") for line in file if line.startswith('{"id"'))
                yield from map(json.loads, deals)
