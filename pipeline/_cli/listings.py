"""Lists of deals, collections and ratings, as tables or as JSON lines."""

import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import polars as pl

from pipeline._catalog.collections import collection_deals, described, require_collection
from pipeline._catalog.search import Query, Search
from pipeline._messages import counted, printable, tell
from pipeline._store.folder import Folder, open_folder

from .output import print_json

_COLUMNS = (
    "id",
    "pack",
    "number",
    "date",
    "level",
    "difficulty",
    "solution_moves",
    "hint_won",
    "aim",
)
_TABLE_ROWS = 1000
_JSON_ROWS_AT_ONCE = 2000

_UNKNOWN_NAMED = 50


def print_found(data: Path, query: Query, as_json: bool) -> None:
    search = Search(open_folder(data), query, None if as_json else _TABLE_ROWS)
    if as_json:
        _print_lines(search.parts())
    elif len(search.ids):
        deals = pl.concat(search.parts([*_COLUMNS, "rating", "withdrawn", *search.named]))
        _print_deals(deals)
        more = "" if query.ramp else " Give --limit or --json for more."
        listed = f", of which {len(deals):,} listed.{more}" if len(deals) < search.matches else "."
        if search.matches != query.limit:
            tell(f"Found {counted(search.matches, 'deal')}{listed}")
    for note in search.notes():
        tell(note)


def print_collection(store: Folder, name: str, as_json: bool) -> None:
    collection = require_collection(store, name)
    deals = collection_deals(store, collection)
    if as_json:
        _print_lines([deals])
    else:
        _print_deals(
            deals.select(name for name in ("step", *_COLUMNS, "withdrawn") if name in deals)
        )


def print_collections(store: Folder, as_json: bool) -> None:
    collections = list(map(described, store.collections.values()))
    if not collections:
        tell(f"{store.data} has no collections.")
    elif as_json:
        for collection in collections:
            print_json(collection)
    else:
        _print_table(pl.DataFrame(collections))


def _print_lines(parts: Iterable[pl.DataFrame]) -> None:
    for part in parts:
        for deals in part.iter_slices(_JSON_ROWS_AT_ONCE):
            # Polars writes faster, but leaves bare what a terminal would take for a command.
            lines = deals.write_ndjson()
            if not lines.isascii() or "\x7f" in lines:
                lines = "".join(f"{json.dumps(row)}\n" for row in deals.iter_rows(named=True))
            sys.stdout.write(lines)


def _print_deals(deals: pl.DataFrame) -> None:
    _print_table(deals if deals["withdrawn"].any() else deals.drop("withdrawn"))


def _print_table(table: pl.DataFrame) -> None:
    columns = [_aligned(column) for column in table]
    print("\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True)))


def _aligned(column: pl.Series) -> Sequence[str]:
    cells = [column.name, *map(_cell, column)]
    width = max(map(len, cells))
    return [cell.rjust(width) if column.dtype.is_numeric() else cell.ljust(width) for cell in cells]


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.2f}"
    return "-" if value is None else printable(str(value))


def print_ratings(table: pl.DataFrame, as_json: bool) -> None:
    if as_json:
        _print_lines([table])
    elif len(table):
        _print_table(table.drop("grader_version"))
