"""Cuts text without columns into boards, grids, stated fields and lines of words."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crescent_core.cards import PILES
from crescent_core.errors import BoardError
from pipeline._input.card_spellings import count_cards, looks_like_board, looks_like_moves
from pipeline._input.comments import IN_PLAIN_TEXT, comments_apart, is_comment
from pipeline._input.lines import Line
from pipeline._input.notes import Fault, Remark

from .card_labels import PILE_HEADING, split_label
from .entries import Entry, is_known_heading, stated_field, unused_prose
from .foundations import is_foundations, require_starting_foundations
from .grids import Grid

_MOST_CARDS_OF_A_ROW = PILES + 4
_MOST_SLASHES_OF_A_TITLE = 4


class Words(NamedTuple):
    number: int
    text: str


class Stated(NamedTuple):
    number: int
    field: str
    value: str


Block = Entry | Grid | Words | Stated | Fault | Remark


def split_blocks(lines: Iterable[Line]) -> Iterator[Block]:
    whole: Grid | None = None
    for block in _blocks(lines):
        if isinstance(block, Remark):
            yield block
        elif not (whole and isinstance(block, Grid) and whole.absorb(block)):
            if whole:
                yield whole
            whole = block if isinstance(block, Grid) else None
            if not whole:
                yield block
    if whole:
        yield whole


def _blocks(lines: Iterable[Line]) -> Iterator[Block]:
    grid: Grid | None = None
    for number, text in _with_pile_headings(comments_apart(lines, IN_PLAIN_TEXT)):
        if is_comment(text):
            yield from unused_prose(number, text, "a comment")
            continue
        if text.count("/") < PILES - 1 and is_foundations(text):
            try:
                require_starting_foundations(text)
            except BoardError as error:
                yield Fault(number, str(error))
            continue
        block = _block(number, text) if any(map(str.isalnum, text)) else None
        # Words in the middle of a grid are a mistyped pile, not the heading of the next grid.
        if isinstance(block, Grid) or (grid and isinstance(block, Words)):
            grid, block = grid or Grid(), None
            grid.add(number, text)
            if not grid.is_full:
                continue
        if grid:
            yield grid
            grid = None
        if block:
            yield block
    if grid:
        yield grid


def _with_pile_headings(lines: Iterable[Line]) -> Iterator[Line]:
    """A line such as `Pile 3` labels the line below it."""
    heading = ""
    for number, text in lines:
        if is_comment(text) or (heading and not text.strip()):
            yield number, text
        elif not heading and PILE_HEADING.fullmatch(text):
            heading = f"{text.strip()}: "
        else:
            yield number, heading + text
            heading = ""


def _block(number: int, text: str) -> Block:
    """An empty grid stands for a line of one."""
    is_board = looks_like_board(text)
    if not is_board and (stated := stated_field(text)):
        return Stated(number, *stated)
    if not is_board and looks_like_moves(text):
        return Stated(number, "moves", text)
    label, rest = split_label(text)
    cards = 0 if is_board else count_cards(rest)
    has_piles = cards and "/" in rest.strip().strip("/")
    has_slashes = rest.count("/") > _MOST_SLASHES_OF_A_TITLE
    if is_board or has_piles or has_slashes or cards > _MOST_CARDS_OF_A_ROW:
        return Entry(number, rest, "" if is_known_heading(label) else label)
    return Grid() if cards else Words(number, text)
