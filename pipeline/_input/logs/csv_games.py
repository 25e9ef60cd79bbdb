"""Games in CSV and its kin, and in a workbook's sheet."""

import re
from collections.abc import Iterator
from operator import itemgetter

from pipeline._input import csv_rows
from pipeline._input.documents import Document
from pipeline._input.headings import heading_of
from pipeline._input.lines import Line, with_head
from pipeline._input.notes import Fault, Remark, UnreadableError

from .fields import NEEDED, Fields, Game

# Unlike a deal's line, a game's may well start with a player called #anna.
_COMMENT = re.compile(r"\s*(#+\s|#+$|//|```)")
_DEAL_ID = re.compile(r"\bd[0-9a-f]{20}\b", re.IGNORECASE)
_NOT_READ = "a game stands above the header or in a comment, and is not read"


def csv_games(document: Document, fields: Fields) -> Iterator[Game | Fault | Remark]:
    head, lines = with_head(document.lines)
    separator, (header_line, names) = _header(head, fields)
    try:
        columns = fields.require(names, header_line)
    except UnreadableError as error:
        if not document.sheet:
            raise
        yield Remark(0, f"passed over: {error}")
        return
    shape, width = (*columns.items(),), len(names)
    pick = itemgetter(*map(names.index, columns.values()))
    deal_at, deal_heading = names.index(columns["deal"]), heading_of(columns["deal"])
    remarks: list[Remark] = []

    def is_prose(line: Line) -> bool:
        if line[0] > header_line and not _COMMENT.match(line[1]):
            return False
        if _DEAL_ID.search(line[1]):
            remarks.append(Remark(line[0], _NOT_READ))
        return True

    for row in csv_rows.split_rows(lines, separator, is_prose):
        number, cells = row
        # Nearly every row is whole and holds an id, and needs none of these looks.
        if len(cells) != width or len(cells[deal_at]) != 21:
            cells += [""] * (width - len(cells))
            if csv_rows.is_blank(cells) or (cells[0].startswith("#") and not cells[deal_at]):
                continue
            if heading_of(cells[deal_at]) == deal_heading:
                _require_same_header(cells, names, number)
                continue
            if csv_rows.is_total(cells) and not _DEAL_ID.search(cells[deal_at]):
                continue
            if fault := csv_rows.surplus_fault(row, width, separator):
                yield fault
                continue
        if "\n" in "".join(cells):
            _require_closed_quotes(cells, number)
        yield shape, (number, *pick(cells))
    yield from remarks


def _header(head: list[Line], fields: Fields) -> tuple[str, csv_rows.Cells]:
    """The first of the rows that name most of the needed fields, or else the widest."""
    rows = [
        (separator, row)
        for separator in csv_rows.SEPARATORS
        for row in csv_rows.rows_of_lines(head, separator)
        if not csv_rows.is_blank(row[1])
    ]
    if not rows:
        raise UnreadableError("it holds no games")

    def likelihood(candidate: tuple[str, csv_rows.Cells]) -> tuple[int, int, int]:
        number, cells = candidate[1]
        return len(fields.found_among(cells).keys() & NEEDED), -number, len(cells)

    return max(rows, key=likelihood)


def _require_same_header(cells: list[str], names: list[str], number: int) -> None:
    if [*map(heading_of, cells[: len(names)])] != [*map(heading_of, names)]:
        raise UnreadableError("another header starts here, with other columns", number)


def _require_closed_quotes(cells: list[str], number: int) -> None:
    """A cell may hold a note of several lines, but not the games that follow."""
    for cell in cells:
        later_lines = cell.partition("\n")[2]
        if _DEAL_ID.search(later_lines) and any(mark in later_lines for mark in ",;\t|"):
            raise csv_rows.open_quote(number)
