"""Text without columns: a board a line, or grids of 16 lines with a pile on each."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from crescent_core._cards import PILE_SIZE, PILES
from crescent_core._errors import BoardError

from .decoding import is_remark
from .limits import MAX_TITLE_LINES
from .records import Fault, Finding, Line, Record, Title, find_heading, is_known_heading
from .spelling import count_cards, looks_like_board, read_pile, split_label

_FEWEST_CARDS_OF_A_PILE = PILE_SIZE // 2
_MOST_CARDS_OF_A_PILE = PILE_SIZE * 2


@dataclass
class _Block:
    """Lines that follow one another: a whole board, or piles, or a line that holds no cards."""

    kind: str
    lines: list[Line] = field(default_factory=list)


def read_plain_text(lines: Iterable[Line]) -> Iterator[Finding]:
    heading: Line | None = None
    titles_allowed = True
    for block in _join_grids(_blocks(lines)):
        number, text = block.lines[0]
        if block.kind == "piles":
            yield _grid(block.lines, heading[1].strip(" \t,;:") if heading else "")
            heading, titles_allowed = None, False
            continue
        if heading:
            yield _stray(heading, titles_allowed)
            heading = None
        if block.kind == "board":
            name, board = split_label(text)
            yield Record(number, board, name)
            titles_allowed = False
        elif is_known_heading(text):
            titles_allowed &= find_heading("board", [text]) is None
        else:
            heading = number, text
    if heading:
        yield _stray(heading, titles_allowed=False)


def _stray(line: Line, titles_allowed: bool) -> Finding:
    """Words that name no grid are a title at the top of the file, and elsewhere a wrong board."""
    return Title(*line) if titles_allowed and line[0] <= MAX_TITLE_LINES else Record(*line)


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


def _kind(text: str) -> str | None:
    if not any(map(str.isalnum, text)):
        return None
    if looks_like_board(text):
        return "board"
    cards_text = split_label(text)[1]
    cards = count_cards(cards_text)
    if cards > _MOST_CARDS_OF_A_PILE or (cards and "/" in cards_text.strip().strip("/")):
        return "board"
    return "piles" if cards >= _FEWEST_CARDS_OF_A_PILE else "words"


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
