"""Finds a table's separator, its header and the columns that hold its boards."""

import re
from contextlib import suppress
from dataclasses import dataclass

from crescent_core.cards import PILE_SIZE, PILES
from pipeline._input.card_spellings import count_cards, looks_like_board, looks_like_moves
from pipeline._input.comments import is_comment
from pipeline._input.csv_rows import SEPARATORS, Cells, is_blank, split_rows
from pipeline._input.headings import heading_of
from pipeline._input.lines import Line
from pipeline._input.notes import UnreadableError

from .card_labels import PILE_WORDS, split_label
from .entries import HEADINGS, is_known_heading, level_named

_PILE_HEADING = re.compile(rf"(?:{PILE_WORDS}|[pt#])?\d\d?")


@dataclass(frozen=True)
class TableShape:
    """`header_line` is 0 in a table without a header, whose `headings` come from its cells."""

    separator: str
    headings: list[str]
    board_columns: list[int]
    header_line: int
    by_piles: bool = False
    """Whether the board columns hold a pile each, and not a board each."""


def find_shape(head: list[Line]) -> TableShape | None:
    """Of a file that starts with these lines, or None if it has no columns."""
    shapes = [shape for separator in SEPARATORS if (shape := _shape(head, separator))]
    return max(shapes, key=_likelihood, default=None)


def _shape(head: list[Line], separator: str) -> TableShape | None:
    above: list[Cells] = []
    # A header may start with #, so only those comments are left out that would mislead.
    rows = split_rows(head, separator, lambda line: is_comment(line[1]) and _misleads(line[1]))
    # For a quote that is not closed: reading the rows says so, if this is a table at all.
    with suppress(UnreadableError):
        for number, cells in rows:
            if boards := [at for at, cell in enumerate(cells) if looks_like_board(cell)]:
                return _headed(above, separator, boards) or _bare(cells, separator, boards[0])
            if above and (shape := _by_piles(above[-1], cells, separator)):
                return shape
            if not is_blank(cells):
                above.append((number, cells))
    is_grid = sum(count_cards(split_label(text)[1]) >= PILE_SIZE for _, text in head) >= PILE_SIZE
    return None if is_grid else _headed(above, separator, [])


def _misleads(comment: str) -> bool:
    return comment.count('"') % 2 == 1 or looks_like_board(comment)


def _headed(rows: list[Cells], separator: str, holding: list[int]) -> TableShape | None:
    """The likeliest header among the rows above the first board."""
    shapes = []
    for number, cells in rows:
        headings = [heading_of(cell.lstrip("# ") or cell) for cell in cells]
        columns = _board_columns(headings, holding)
        is_known = any(map(is_known_heading, headings)) or all(map(level_named, cells))
        if columns and sum(map(bool, headings)) > 1 and is_known:
            shapes.append(TableShape(separator, headings, columns, number))
    return max(shapes, key=_likelihood, default=None)


def _board_columns(headings: list[str], holding: list[int]) -> list[int]:
    """ "cards" may head a count, so only "board" is trusted over the cells."""
    if "board" in headings:
        return [at for at, heading in enumerate(headings) if heading == "board"]
    named = [headings.index(name) for name in HEADINGS["board"] if name in headings]
    holding = [at for at in holding if at < len(headings)]
    if any(level_named(headings[at]) for at in holding):
        return [at for at, heading in enumerate(headings) if at in holding or level_named(heading)]
    return [at for at in named if at in holding][:1] or holding or named[:1]


def _by_piles(header: Cells, cells: list[str], separator: str) -> TableShape | None:
    headings = [heading_of(cell) for cell in header[1]]
    piles = [at for at, heading in enumerate(headings) if _PILE_HEADING.fullmatch(heading)]
    if len(piles) != PILES or sum(count_cards(cell) > 2 for cell in cells) < PILES // 2:
        return None
    return TableShape(separator, headings, piles, header[0], by_piles=True)


def _bare(cells: list[str], separator: str, board_column: int) -> TableShape | None:
    """Without a header, a level and moves show by themselves. The first other cell is the name."""
    others = [at for at, cell in enumerate(cells) if at != board_column and cell.strip()]
    has_label = split_label(cells[board_column])[0]
    if not others or has_label or any(count_cards(cells[at]) > 1 for at in others):
        return None
    headings = [f"column {at}" for at in range(1, len(cells) + 1)]
    for at in others:
        cell = cells[at]
        heading = "level" if level_named(cell) else "moves" if looks_like_moves(cell) else "name"
        if heading not in headings:
            headings[at] = heading
    return TableShape(separator, headings, [board_column], 0)


def _likelihood(shape: TableShape) -> tuple[bool, bool, int]:
    return (
        shape.by_piles or shape.headings[shape.board_columns[0]] in HEADINGS["board"],
        shape.header_line > 0,
        sum(map(is_known_heading, shape.headings)),
    )
