"""Text without columns: a board a line, or grids of 16 lines with a pile on each."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from crescent_core.cards import PILE_SIZE, PILES
from crescent_core.errors import BoardError

from .limits import MAX_TITLE_LINES
from .lines import is_remark
from .records import Fault, Finding, Line, Record, Title, find_heading, is_known_heading
from .spellings import count_cards, looks_like_board, read_pile, split_label

_MOST_CARDS_OF_A_PILE = PILE_SIZE * 2
_MOST_SLASHES_OF_A_TITLE = 4

_Kind = Literal["board", "piles", "words"]


@dataclass
class _Block:
    """Lines that follow one another: a whole board, or piles, or a line that holds no cards."""

    kind: _Kind
    lines: list[Line]


def read_plain_text(lines: Iterable[Line]) -> Iterator[Finding]:
    """Words name the grid below them. Others are a title above the first deal, else a mistake."""
    words: list[Line] = []
    at_top = True
    for block in _join_grids(_blocks(lines)):
        number, text = block.lines[0]
        if block.kind == "words" and is_known_heading(text):
            if find_heading("board", [text]):
                yield from _passed_over(words, at_top)
                words, at_top = [], False
        elif block.kind == "words":
            words.append((number, text))
            if len(words) > MAX_TITLE_LINES:
                yield from _passed_over(words, are_titles=False)
                words, at_top = [], False
        else:
            is_grid = block.kind == "piles"
            heading = words.pop()[1].strip(" \t,;:") if is_grid and words else ""
            yield from _passed_over(words, at_top)
            words, at_top = [], False
            label, board = split_label(text)
            yield _grid(block.lines, heading) if is_grid else Record(number, board, label)
    yield from _passed_over(words, are_titles=False)


def _passed_over(words: list[Line], are_titles: bool) -> Iterator[Finding]:
    return (Title(*line) if are_titles else Record(*line) for line in words)


def _blocks(lines: Iterable[Line]) -> Iterator[_Block]:
    piles: list[Line] = []
    for number, line in lines:
        if is_remark(line):
            continue
        text = re.split(r"\s#\s", line, maxsplit=1)[0]
        kind = _kind(text)
        # Words in the middle of a grid are a mistyped pile, not the heading of the next grid.
        is_pile = kind == "piles" or (kind == "words" and bool(piles))
        if is_pile:
            piles.append((number, text))
        if piles and (not is_pile or len(piles) == PILES):
            yield _Block("piles", piles)
            piles = []
        if kind and not is_pile:
            yield _Block(kind, [(number, text)])
    if piles:
        yield _Block("piles", piles)


def _kind(text: str) -> _Kind | None:
    if not any(map(str.isalnum, text)):
        return None
    if looks_like_board(text) or text.count("/") > _MOST_SLASHES_OF_A_TITLE:
        return "board"
    cards_text = split_label(text)[1]
    cards = count_cards(cards_text)
    if cards > _MOST_CARDS_OF_A_PILE or (cards and "/" in cards_text.strip().strip("/")):
        return "board"
    return "piles" if cards else "words"


def _join_grids(blocks: Iterable[_Block]) -> Iterator[_Block]:
    """Join piles across empty lines, but never so that a short grid eats into the next one."""
    grid: list[Line] = []
    for block in blocks:
        if grid and (block.kind != "piles" or len(grid) + len(block.lines) > PILES):
            yield _Block("piles", grid)
            grid = []
        if block.kind == "piles":
            grid += block.lines
        else:
            yield block
    if grid:
        yield _Block("piles", grid)


def _grid(lines: list[Line], name: str) -> Record | Fault:
    first = lines[0][0]
    if len(lines) != PILES:
        return Fault(
            first,
            f"a board has {PILES} piles, joined by '/' or each on its own line; "
            f"this one has {len(lines)}",
        )
    piles = []
    for pile, (number, text) in enumerate(lines, 1):
        try:
            piles.append(read_pile(split_label(text)[1].replace("/", " "), pile))
        except BoardError as error:
            return Fault(number, str(error))
    return Record(first, "/".join(piles), name)
