"""CSV and its kin: finding the separator, the header and the board column, then the rows."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from crescent_core.cards import PILE_SIZE

from .lines import is_remark
from .records import (
    HEADINGS,
    Fault,
    Finding,
    Line,
    Title,
    UnreadableError,
    heading_of,
    is_known_heading,
    level_named,
    record_of,
)
from .spellings import count_cards, looks_like_board

_SEPARATORS = ",;\t|"
_TOTALS = ("total", "totals", "итого", "всего")

_Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Layout:
    """`header_line` is 0 in a table without a header, whose `headings` come from its cells."""

    separator: str
    headings: list[str]
    board_column: int
    header_line: int


def find_layout(head: list[Line]) -> Layout | None:
    """How a file that starts with these lines is laid out, or None if it has no columns."""
    layouts = [layout for separator in _SEPARATORS if (layout := _layout(head, separator))]
    return max(layouts, key=_likelihood, default=None)


def read_table(lines: Iterable[Line], layout: Layout) -> Iterator[Finding]:
    in_title = not layout.header_line
    for number, cells in _rows(lines, layout.separator, after=layout.header_line):
        text = layout.separator.join(cells)
        board = cells[layout.board_column] if layout.board_column < len(cells) else ""
        if looks_like_board(board):
            in_title = False
        elif is_remark(text) or _is_furniture(cells, layout):
            continue
        elif in_title and not any(count_cards(cell) >= PILE_SIZE for cell in cells):
            yield Title(number, text)
            continue
        yield _finding(number, cells, board, layout)


def _is_furniture(cells: list[str], layout: Layout) -> bool:
    """The header again, as in files joined together, or a spreadsheet's row of totals."""
    headings = [heading_of(cell) for cell in cells]
    is_total = headings[0] in _TOTALS and not any(map(count_cards, cells))
    return is_total or headings == layout.headings


def _finding(number: int, cells: list[str], board: str, layout: Layout) -> Finding:
    if any(_swallowed_rows(cell) for cell in cells):
        raise UnreadableError("a quote opens here and is not closed in its row", number)
    if layout.header_line and any(cell.strip() for cell in cells[len(layout.headings) :]):
        return Fault(
            number,
            f"the row has {len(cells)} cells and the header {len(layout.headings)}: "
            f"put quotes around a cell that holds {layout.separator!r}",
        )
    # Our CSV export puts an apostrophe before a name that a spreadsheet would not keep as text.
    guard = "'" if "hintversion" in layout.headings else ""
    others = {
        heading: cell.removeprefix(guard)
        for column, (heading, cell) in enumerate(zip(layout.headings, cells, strict=False))
        if column != layout.board_column
    }
    return record_of(number, board, others)


def _swallowed_rows(cell: str) -> bool:
    """A cell may hold a grid or a note of several lines, but not whole boards among them."""
    lines = cell.strip().split("\n")
    return len(lines) > 1 and any(line.count("/") > PILE_SIZE * 2 for line in lines)


def _rows(lines: Iterable[Line], separator: str, after: int = 0) -> Iterator[_Row]:
    """The rows below line `after` that hold anything, each with the line on which it starts."""
    reader = csv.reader(
        (f"{text}\n" for number, text in lines if number > after),
        delimiter=separator,
        skipinitialspace=True,
    )
    number = after + 1
    try:
        for cells in reader:
            if any(character.isalnum() for cell in cells for character in cell):
                yield number, cells
            number = after + reader.line_num + 1
    except csv.Error:
        raise UnreadableError("a quote opens here and is never closed", number) from None


def _layout(head: list[Line], separator: str) -> Layout | None:
    above: list[_Row] = []
    try:
        for number, cells in _rows(head, separator):
            boards = [column for column, cell in enumerate(cells) if looks_like_board(cell)]
            if boards:
                return _headed(above, separator, boards) or _bare(cells, separator, boards[0])
            above.append((number, cells))
    except UnreadableError:
        pass  # A quote that is not closed: reading the rows says so, if this is a table at all.
    return _headed(above, separator, [])


def _headed(rows: list[_Row], separator: str, board_columns: list[int]) -> Layout | None:
    """The likeliest header among the rows above the first board."""
    layouts = []
    for number, cells in rows:
        headings = [heading_of(cell) for cell in cells]
        columns = _board_columns(headings, board_columns)
        if columns and sum(map(bool, headings)) > 1 and any(map(is_known_heading, cells)):
            layouts.append(Layout(separator, headings, columns[0], number))
    return max(layouts, key=_likelihood, default=None)


def _board_columns(headings: list[str], holding_boards: list[int]) -> list[int]:
    """Likeliest first. "cards" may head a count, so only "board" is trusted over the cells."""
    if "board" in headings:
        return [headings.index("board")]
    named = [headings.index(name) for name in HEADINGS["board"] if name in headings]
    holding = [column for column in holding_boards if column < len(headings)]
    return [column for column in named if column in holding] or holding or named


def _bare(cells: list[str], separator: str, board_column: int) -> Layout | None:
    """Without a header, a level shows by its word, and the first other cell is the name."""
    others = [at for at, cell in enumerate(cells) if at != board_column and cell.strip()]
    if not others or any(count_cards(cells[at]) > 1 for at in others):
        return None
    headings = [""] * len(cells)
    for at in others:
        heading = "level" if level_named(cells[at]) else "name"
        if heading not in headings:
            headings[at] = heading
    return Layout(separator, headings, board_column, 0)


def _likelihood(layout: Layout) -> tuple[bool, bool, int]:
    return (
        layout.headings[layout.board_column] in HEADINGS["board"],
        layout.header_line > 0,
        sum(map(is_known_heading, layout.headings)),
    )
