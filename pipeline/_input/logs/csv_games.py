"""Games in CSV and its kin, and in a workbook's sheet."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from operator import itemgetter, length_hint

from pipeline._input import csv_rows
from pipeline._input.documents import Document
from pipeline._input.headings import heading_of
from pipeline._input.lines import Line, with_head
from pipeline._input.notes import Fault, Remark, UnreadableError

from .fields import LOT, NEEDED, Fields, Lot

# Unlike a deal's line, a game's may well start with a player called #anna.
_COMMENT = re.compile(r"\s*(#+\s|#+$|//|```)")
_ID_LENGTH = 21
_DEAL_ID = re.compile(r"\bd[0-9a-f]{20}\b", re.IGNORECASE)
_NOT_READ = "a game stands above the header or in a comment, and is not read"


def csv_games(document: Document, fields: Fields) -> Iterator[Lot | Fault | Remark]:
    head, lines = with_head(document.lines)
    separator, (header_line, names) = _header(head, fields)
    try:
        columns = fields.require(names, header_line)
    except UnreadableError as error:
        if not document.sheet:
            raise
        yield Remark(0, f"passed over: {error}")
        return
    table = _GameTable(separator, header_line, names, columns)
    while some := [*islice(lines, LOT)]:
        if lot := table.regular_lot(some):
            yield lot
            continue
        unread = iter(some)
        # The last row may go on in a quoted cell, into the lines that follow.
        for row in csv_rows.split_rows(chain(unread, lines), separator, table.takes_as_prose):
            yield from table.games_in(row)
            if not length_hint(unread):
                break
    yield from table.remarks


class _GameTable:
    def __init__(
        self, separator: str, header_line: int, names: list[str], columns: dict[str, str]
    ) -> None:
        self.remarks: list[Remark] = []
        self._separator, self._header_line, self._names = separator, header_line, names
        self._shape = (*columns.items(),)
        self._places = [names.index(own) for own in columns.values()]
        self._deal_at = names.index(columns["deal"])

    def regular_lot(self, lines: list[Line]) -> Lot | None:
        """If each line is one whole row with a deal's id, which needs no closer look."""
        numbers, texts = zip(*lines, strict=True)
        rows = csv_rows.rows_if_one_a_line(texts, self._separator)
        if not rows or numbers[0] <= self._header_line or {*map(len, rows)} != {len(self._names)}:
            return None
        columns = [*zip(*rows, strict=True)]
        are_ids = {*map(len, map(str.strip, columns[self._deal_at]))} == {_ID_LENGTH}
        starts = {*map(itemgetter(slice(1)), columns[0])}
        if not are_ids or (starts & {*"#/`"} and any(map(_COMMENT.match, texts))):
            return None
        return Lot(self._shape, numbers, [columns[at] for at in self._places])

    def takes_as_prose(self, line: Line) -> bool:
        if line[0] > self._header_line and not _COMMENT.match(line[1]):
            return False
        if _DEAL_ID.search(line[1]):
            self.remarks.append(Remark(line[0], _NOT_READ))
        return True

    def games_in(self, row: csv_rows.Cells) -> Iterator[Lot | Fault]:
        number, cells = row
        cells += [""] * (len(self._names) - len(cells))
        deal = cells[self._deal_at]
        _require_closed_quotes(cells, number)
        if not _DEAL_ID.search(deal):
            if heading_of(self._names[self._deal_at]) in map(heading_of, cells):
                _require_same_header(cells, self._names, number)
                return
            is_comment = cells[0].startswith("#") and not deal
            if is_comment or csv_rows.is_blank(cells) or csv_rows.is_total(cells):
                return
        surplus = csv_rows.surplus_fault(row, len(self._names), self._separator)
        yield surplus or Lot(self._shape, [number], [[cells[at]] for at in self._places])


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
        if (
            later_lines
            and _DEAL_ID.search(later_lines)
            and any(mark in later_lines for mark in ",;\t|")
        ):
            raise csv_rows.open_quote(number)
