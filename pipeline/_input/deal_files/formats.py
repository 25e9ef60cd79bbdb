"""Hands each document to the reader of its format."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from pipeline._input import databases
from pipeline._input.card_spellings import count_cards
from pipeline._input.documents import Document
from pipeline._input.headings import columns_headed, heading_of
from pipeline._input.lines import Line, with_head
from pipeline._input.notes import Remark, UnreadableError, listed

from .card_labels import split_label
from .delimited import read_table
from .entries import (
    HEADINGS,
    Entry,
    Finding,
    is_known_heading,
    is_like_limit,
    level_named,
    row_findings,
    unused_prose,
)
from .json_text import read_json, read_json_lines
from .plain_text import read_plain_text
from .table_shapes import find_shape

_PARQUET_ROWS = 4096


def read_findings(document: Document) -> Iterator[Finding]:
    match document.format:
        case "json":
            return read_json(document.lines)
        case "json lines":
            return read_json_lines(document.lines)
        case "parquet":
            return _in_rows(_parquet_rows(document))
        case "sqlite":
            return _in_sqlite(document)
        case "sheet":
            return _in_sheet(document)
        case "hidden sheet":
            return iter([Remark(0, "passed over, as it is hidden")])
        case _:
            return _in_text(document.lines)


def _in_text(lines: Iterator[Line]) -> Iterator[Finding]:
    head, lines = with_head(lines)
    shape = find_shape(head)
    return read_table(lines, shape) if shape else read_plain_text(lines)


def _in_sheet(document: Document) -> Iterator[Finding]:
    """A sheet without cards holds notes. One that is called as a level holds that level's deals."""
    lines = list(document.lines)
    if not any(map(_holds_cards, (text for _, text in lines))):
        yield Remark(0, "passed over, as it holds no cards")
        yield from chain.from_iterable(unused_prose(*line, "a note") for line in lines)
        return
    for finding in _in_text(iter(lines)):
        if isinstance(finding, Entry):
            finding.level = finding.level or level_named(document.sheet) or ""
        yield finding


def _holds_cards(line: str) -> bool:
    cells = [line, split_label(line)[1], *line.split("\t")]
    return any(count_cards(cell) > 2 or (count_cards(cell) and len(line) < 4) for cell in cells)


def _wanted_columns(columns: list[str]) -> list[str]:
    """The board's first, then those that are used or may deserve a note."""
    boards = columns_headed(HEADINGS["board"], columns)
    if not boards:
        raise UnreadableError(f"no column is called board; there are {listed(columns)}")

    def is_wanted(heading: str) -> bool:
        is_telling = heading in ("player", "cardsleft", "verdict", "hint")
        is_like_ours = is_like_limit(heading) or "board" in heading or "move" in heading
        return is_known_heading(heading) or is_telling or is_like_ours

    return list(dict.fromkeys([boards[0], *(own for own in columns if is_wanted(heading_of(own)))]))


def _parquet_rows(document: Document) -> Iterator[Mapping[str, str]]:
    for arrays in databases.parquet_slices(document.path, _wanted_columns, _PARQUET_ROWS):
        columns = _wanted_columns(list(arrays))
        for row in zip(*(arrays[name].to_pylist() for name in columns), strict=True):
            yield dict(zip(columns, row, strict=True))


def _in_sqlite(document: Document) -> Iterator[Finding]:
    with databases.open_sqlite(document.path) as database:
        table, columns, others = databases.sqlite_table(database, _wanted_columns, "deals")
        yield from others
        rows = databases.select_rows(database, table, columns)
        yield from _in_rows(
            dict(zip(columns, map(databases.cell_text, row), strict=True)) for row in rows
        )


def _in_rows(rows: Iterable[Mapping[str, str]]) -> Iterator[Finding]:
    for number, row in enumerate(rows, 1):
        (_, board), *others = row.items()
        yield from row_findings(number, board, {heading_of(own): text for own, text in others})
