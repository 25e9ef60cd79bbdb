"""A log of any format as slices of one table of text, with a column for each field."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import polars as pl

from pipeline._input import databases
from pipeline._input.documents import Document
from pipeline._input.notes import Fault, Remark

from .csv_games import csv_games
from .fields import Fields, Game, Shape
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


def _sqlite_games(document: Document, fields: Fields) -> Iterator[Game | Fault | Remark]:
    with databases.open_sqlite(document.path) as database:
        table, names, others = databases.sqlite_table(database, fields.columns_among, "games")
        yield from others
        columns = fields.require(names)
        shape, rows = (*columns.items(),), databases.select_rows(database, table, columns.values())
        for number, row in enumerate(rows, 1):
            yield shape, (number, *row)


def _sliced(found: Iterator[Game | Fault | Remark]) -> Iterator[Slice]:
    for first in found:
        rows: defaultdict[Shape, list[tuple[object, ...]]] = defaultdict(list)
        others: list[Fault | Remark] = []
        for item in chain([first], islice(found, _SLICE_ROWS - 1)):
            if isinstance(item, tuple):
                rows[item[0]].append(item[1])
            else:
                others.append(item)
        tables = [_table(shape, some) for shape, some in rows.items()]
        cells = pl.concat(tables, how="diagonal").fill_null("") if tables else pl.DataFrame()
        yield Slice(cells.sort("number") if len(tables) > 1 else cells, dict(chain(*rows)), others)


def _table(shape: Shape, rows: list[tuple[object, ...]]) -> pl.DataFrame:
    columns = [pl.Series("number", [row[0] for row in rows], pl.Int64)]
    for at, (name, _) in enumerate(shape, 1):
        columns.append(_text_column(name, [row[at] for row in rows]))
    return pl.DataFrame(columns)


def _text_column(name: str, values: Sequence[object]) -> pl.Series:
    texts = [value if type(value) is str else databases.cell_text(value) for value in values]
    try:
        return pl.Series(name, texts, pl.String)
    except UnicodeError:  # JSON can spell half a character.
        return pl.Series(name, [text.encode(errors="backslashreplace").decode() for text in texts])
