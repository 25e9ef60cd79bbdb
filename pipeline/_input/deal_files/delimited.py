"""Deals in the rows of CSV and its kin."""

from collections.abc import Iterable, Iterator

from crescent_core.cards import PILE_SIZE
from pipeline._input import csv_rows
from pipeline._input.card_spellings import count_cards, looks_like_board
from pipeline._input.comments import is_comment
from pipeline._input.headings import heading_of
from pipeline._input.lines import Line
from pipeline._input.notes import Remark

from .card_labels import numbered
from .entries import Entry, Finding, level_named, row_findings, stated_field, unused_prose
from .plain_text import title_remarks
from .table_shapes import TableShape


def read_table(lines: Iterable[Line], shape: TableShape) -> Iterator[Finding]:
    table = _DealTable(shape)
    for row in csv_rows.split_rows(lines, shape.separator, table.takes_as_prose):
        yield from table.remarks
        table.remarks.clear()
        if not csv_rows.is_blank(row[1]):
            yield from table.findings(row)
    yield from table.remarks


class _DealTable:
    def __init__(self, shape: TableShape) -> None:
        self.remarks: list[Remark] = []
        self._shape = shape
        self._in_title = not shape.header_line
        self._limit_above = ""

    def takes_as_prose(self, line: Line) -> bool:
        number, text = line
        if number == self._shape.header_line:
            return True
        if is_comment(text):
            self.remarks += unused_prose(number, text, "a comment")
            return True
        is_above = number < self._shape.header_line
        if is_above or self._in_title:
            name, value = stated_field(text) or ("", "")
            if name == "redeals" and not looks_like_board(text):
                self._limit_above = value
                return True
        if is_above:
            self.remarks += unused_prose(number, text, "a title")
        return is_above

    def findings(self, row: csv_rows.Cells) -> Iterator[Finding]:
        (number, cells), shape = row, self._shape
        boards = self._boards(cells)
        if any(map(looks_like_board, boards.values())):
            self._in_title = False
        elif self._is_furniture(cells):
            return
        elif self._in_title and not any(count_cards(cell) >= PILE_SIZE for cell in cells):
            yield from title_remarks(number, shape.separator.join(cells))
            return
        if any(map(_swallowed_rows, cells)):
            raise csv_rows.open_quote(number)
        surplus = csv_rows.surplus_fault(row, len(shape.headings), shape.separator)
        if surplus and shape.header_line:
            yield surplus
            return
        others = self._other_cells(cells)
        if not shape.header_line:
            yield from _unheaded_limits(number, cells[shape.board_columns[0] + 1 :])
        for column, board in boards.items():
            for finding in row_findings(number, board, others):
                if isinstance(finding, Entry):
                    finding.level = finding.level or level_named(shape.headings[column]) or ""
                    finding.redeals = finding.redeals or self._limit_above
                yield finding

    def _boards(self, cells: list[str]) -> dict[int, str]:
        shape = self._shape
        texts = {at: cells[at] if at < len(cells) else "" for at in shape.board_columns}
        first = shape.board_columns[0]
        if shape.by_piles:
            return {first: "\n".join(numbered(shape.headings[at], texts[at]) for at in texts)}
        return {at: text for at, text in texts.items() if text.strip()} or {first: ""}

    def _other_cells(self, cells: list[str]) -> dict[str, str]:
        headings = self._shape.headings
        # Our CSV export puts an apostrophe before a name that a spreadsheet would not keep as text.
        guard = "'" if "hintversion" in headings else ""
        others: dict[str, str] = {}
        for at, cell in enumerate(cells):
            if at not in self._shape.board_columns:
                heading = headings[at] if at < len(headings) else ""
                is_free = heading and heading not in others
                others[heading if is_free else f"column {at + 1}"] = cell.removeprefix(guard)
        return others

    def _is_furniture(self, cells: list[str]) -> bool:
        """The header again, as in files joined together, or a spreadsheet's row of totals."""
        is_total = csv_rows.is_total(cells) and not any(map(count_cards, cells))
        return is_total or [*map(heading_of, cells)] == self._shape.headings


def _unheaded_limits(number: int, cells_after_board: list[str]) -> Iterator[Remark]:
    if any(len(cell.strip()) == 1 and cell.strip().isdigit() for cell in cells_after_board):
        yield Remark(number, "a number after the board is a limit only under the heading redeals")


def _swallowed_rows(cell: str) -> bool:
    """A cell may hold a grid or a note of several lines, but not whole boards among them."""
    lines = cell.strip().split("\n")
    return len(lines) > 1 and any(line.count("/") > PILE_SIZE * 2 for line in lines)
