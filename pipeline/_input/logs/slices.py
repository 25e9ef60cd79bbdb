"""A log of any format as slices of one table of text, with a column for each field."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import polars as pl

from pipeline._input import databases
from pipeline._input.documents import Document
from pipeline._input.notes import Fault, Remark

from .csv_games import csv_games
from .fields import LOT, Fields, Lot, Shape
from .json_games import json_games

_SLICE_ROWS = 200_000


class Slice(NamedTuple):
    cells: pl.DataFrame
    """Each row's `number`, and the text of its fields."""
    columns: dict[str, str]
    """The log's own name for each field."""
    others: list[Fault | Remark]


def read_slices(document: Document, fields: Fields) -> Iterator[Slice]:
    if document.format == "parquet":
        return _parquet_slices(document, fields)
    readers = {"sqlite": _sqlite_games, "json": json_games, "json lines": json_games}
    return _sliced(readers.get(document.format, csv_games)(document, fields))


def _parquet_slices(document: Document, fields: Fields) -> Iterator[Slice]:
    first = 1
    for arrays in databases.parquet_slices(document.path, fields.columns_among, _SLICE_ROWS):
        columns = fields.require(arrays)
        cells = pl.DataFrame({name: pl.Series(arrays[own]) for name, own in columns.items()})
        yield Slice(cells.with_row_index("number", first), columns, [])
        first += len(cells)


def _sqlite_games(document: Document, fields: Fields) -> Iterator[Lot | Fault | Remark]:
    with databases.open_sqlite(document.path) as database:
        table, names, others = databases.sqlite_table(database, fields.columns_among, "games")
        yield from others
        columns = fields.require(names)
        rows, first = databases.select_rows(database, table, columns.values()), 1
        while some := rows.fetchmany(LOT):
            yield Lot(
                (*columns.items(),), range(first, first + len(some)), [*zip(*some, strict=True)]
            )
            first += len(some)


def _sliced(found: Iterator[Lot | Fault | Remark]) -> Iterator[Slice]:
    for first in found:
        lots: defaultdict[Shape, list[Lot]] = defaultdict(list)
        others: list[Fault | Remark] = []
        rows = 0
        for item in chain([first], found):
            if isinstance(item, Lot):
                lots[item.shape].append(item)
                rows += len(item.numbers)
            else:
                others.append(item)
            # A file of faults alone is refused without being read to its end.
            if rows >= _SLICE_ROWS or len(others) >= LOT:
                break
        tables = [*map(_table, lots.values())]
        cells = pl.concat(tables, how="diagonal").fill_null("") if tables else pl.DataFrame()
        yield Slice(cells.sort("number") if len(tables) > 1 else cells, dict(chain(*lots)), others)


def _table(lots: list[Lot]) -> pl.DataFrame:
    columns = [pl.Series("number", [*chain(*(lot.numbers for lot in lots))], pl.Int64)]
    for at, (name, _) in enumerate(lots[0].shape):
        columns.append(_text_column(name, [*chain(*(lot.columns[at] for lot in lots))]))
    return pl.DataFrame(columns)


def _text_column(name: str, values: list[Any]) -> pl.Series:
    types = set(map(type, values))
    if types != {str}:
        values = [*map(str if types <= {str, int, bool} else databases.cell_text, values)]
    try:
        return pl.Series(name, values, pl.String)
    except UnicodeError:  # JSON can spell half a character.
        return pl.Series(name, [text.encode(errors="backslashreplace").decode() for text in values])
