"""Deals in text without a header: boards, grids, and what the lines around them say."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from statistics import median_high
from typing import NamedTuple

from crescent_core.cards import DEALT, PILE_SIZE, PILES
from crescent_core.errors import quoted

from . import cards
from .cards import count_cards, looks_like_board, split_label
from .csv_tables import FURNITURE, SEPARATORS, cells_of
from .limits import MAX_LINE, MAX_MOVES, MAX_TITLE_LINES
from .references import pack_named, read_redeals
from .tables import LIMIT_HEADINGS, Row, Table, columns_called, heading_of, lots

FOR_THOSE_BELOW = " for the deals below"
"""It ends the limit that `crescent deal` prints, so that its outputs can be joined."""

_TRAILING_COMMENT = re.compile(r"\s(?=#\s|//|/\*[^/]*+/\s*$|<!--[^<>]*+>\s*$)")
# A name and its value, or a number and its name.
_FIELD = re.compile(r"([^\d:=,;|\t]{1,30})(?:[:=,;|\t]| (?=\d))(.*)|(\d+) (\w+)\.?")
_PILE_HEADING = re.compile(rf"(?i)\s*(?:{cards.PILE_WORDS}) ?#?\d\d?\W*")
_BOARD_HEADER = re.compile(r'(?i)[\s",;]*+(board|расклад)[\s",;]*+')
# Words that only say what follows, such as `Tableau:` or `pile,cards`.
_HEADINGS = re.compile(
    rf"""(?ix) (?: [\s,;|"]*+ (?:
        (?:{cards.PILE_WORDS}|row|card|bottom|top)s? [ _]?\d*+\b:?
        | (?:board|layout|name)s?\b:?
        | [a-z]\d?[,;|\t][a-z]\d?
    ) )++ [\s,;|"]*+$"""
)
_OTHER_LIMIT = re.compile("[0-35-9]")
_MOST_CARDS_OF_A_ROW = PILES + 4
_MOST_SLASHES_OF_A_TITLE = 4


class _Line(NamedTuple):
    """`kind` is board, grid, cards, redeals, moves, header or words. `label` precedes `text`."""

    number: int
    kind: str
    text: str
    label: str = ""


def stated_field(text: str) -> tuple[str, str] | None:
    """The field and value of a line such as `Redeals: 3`, `3 redeals` or `moves = 1>6 R`."""
    parts = _FIELD.fullmatch(text.strip(" \t\r,;|"))
    if parts and not looks_like_board(text):
        name, value = parts[1] or parts[4], parts[3] or parts[2].strip(' \t,;"')
        if columns_called(f"{LIMIT_HEADINGS} redeal пересдача", name):
            return "redeals", value
        if heading_of(name) in ("moves", "ходы"):
            return "moves", value
    return None


def split_limit(text: str) -> tuple[int | None, str]:
    """Parts a typed board from the line `Redeals: 3` that `crescent deal` may print above it."""
    first, _, rest = text.strip().partition("\n")
    match stated_field(first):
        case "redeals", limit:
            return read_redeals(limit.removesuffix(FOR_THOSE_BELOW)), rest
    return None, text


def text_rows(table: Table) -> Iterator[Row]:
    """A file that starts with a limit has each above its deals. Any other has them below."""
    deal_number, deal = 0, dict[str, str]()  # It waits for the moves and limit that may follow it.
    limit_above, idle_limit = "", 0
    for number, kind, text, label in _with_names(table, _with_grids(_classified(table))):
        if kind in ("board", "grid"):
            if deal:
                yield deal_number, deal
            deal_number, deal = number, {"board": text, "name": label, "redeals": limit_above}
            idle_limit = 0
            if kind == "board":
                deal |= _cells(table, number, text)
        elif kind == "redeals" and (limit_above or not deal or FOR_THOSE_BELOW in text):
            if deal and text != limit_above and FOR_THOSE_BELOW not in text:
                idle_limit = number  # It may be meant for the deal above it.
            limit_above = text.removesuffix(FOR_THOSE_BELOW)
        elif not deal:
            table.fault(number, "moves must stand below their board")
        else:
            deal[kind] = f"{deal.get(kind, '')} {text}"
            if len(deal[kind]) > MAX_LINE:
                raise table.error(deal_number, f"a game may have at most {MAX_MOVES:,} moves")
    if idle_limit:
        raise table.error(idle_limit, "this file has its limits above its deals, and none follows")
    if deal:
        yield deal_number, deal


def _classified(table: Table) -> Iterator[_Line]:
    """The lines that say something, without their comments."""
    heading = ""  # `Pile 3` labels the next line.
    for number, line in table.lines:
        if table.comment.match(line):
            table.take_prose(number, line)
            continue
        text, *comments = _TRAILING_COMMENT.split(line, 1)
        for comment in comments:
            table.take_prose(number, comment)
        if "/*" in text or "<!--" in text:
            raise table.error(number, "start each line of a long comment with # instead")
        if _PILE_HEADING.fullmatch(text):
            heading = f"{text}: "
        elif not _says_nothing(table, number, text):
            yield _classify(number, heading + text)
            heading = ""


def _says_nothing(table: Table, number: int, text: str) -> bool:
    """Whether a line is a rule, a total, the foundations, or the headings of a grid."""
    if cards.FOUNDATIONS.match(text.upper()) and "/" not in text and not cards.is_foundations(text):
        cause = "the foundations hold more than their aces and kings"
        raise table.error(number, f"{cause}. Give the deal before any move")
    if looks_like_board(text):
        return False
    if cards.is_foundations(text) or FURNITURE.match(text):
        return True
    piles = cards.numbers_in(text)
    if len(piles) != PILES or count_cards(text) or cards.holds_moves(text):
        return bool(_HEADINGS.match(text)) and not _BOARD_HEADER.fullmatch(text)
    if piles != sorted(piles):
        raise table.error(number, "the columns of a grid must stand in the order of their piles")
    return True


def _classify(number: int, text: str) -> _Line:
    if looks_like_board(text):
        return _Line(number, "board", text)
    if stated := stated_field(text):
        return _Line(number, *stated)
    label, rest = split_label(text)
    count = count_cards(rest)
    has_piles = rest.strip(" /").count("/") > (0 if count else _MOST_SLASHES_OF_A_TITLE)
    if has_piles or count > _MOST_CARDS_OF_A_ROW:
        return _Line(number, "board", text)
    if cards.looks_like_moves(text):
        return _Line(number, "moves", text)
    if count:
        return _Line(number, "cards", rest, label)
    return _Line(number, "header" if _BOARD_HEADER.fullmatch(text) else "words", text)


def _with_grids(lines: Iterable[_Line]) -> Iterator[_Line]:
    """Each run of lines of cards becomes grids."""
    for kind, run in groupby(lines, key=lambda line: line.kind):
        if kind == "cards":
            yield from _grids(run)
        else:
            yield from run


def _grids(lines: Iterable[_Line]) -> Iterator[_Line]:
    """A grid goes on after an empty line only if what follows fits into it.

    So one that lacks a line does not take that line from the next.
    """
    grid: list[_Line] = []
    # Lines with no gap between them have the same difference between number and position.
    for _, neighbours in groupby(enumerate(lines), key=lambda pair: pair[1].number - pair[0]):
        block = [line for _, line in neighbours]
        height = math.ceil(DEALT / median_high(count_cards(line.text) for line in block))
        for part in lots(block, height):
            if len(grid) + len(part) > height:
                yield _joined(grid)
                grid = []
            grid += part
    yield _joined(grid)


def _joined(grid: list[_Line]) -> _Line:
    """A grid's lines are piles, or rows across the piles, or parts of a deck."""
    numbers, _, texts, labels = zip(*grid, strict=True)
    widths = {*map(count_cards, texts[:-1])}
    if len(widths) == 1 and widths.isdisjoint([PILE_SIZE, PILES]):
        return _Line(numbers[0], "grid", " ".join(texts))
    name = "" if any(labels[1:]) or labels[0].isdigit() else labels[0]
    return _Line(numbers[0], "grid", "\n".join(map(cards.numbered, labels, texts)), name)


def _with_names(table: Table, lines: Iterable[_Line]) -> Iterator[_Line]:
    """Words name the grid below them, and `#7` any board. Others are a title, or a wrong deal."""
    words: list[_Line] = []
    is_at_top = True
    for line in lines:
        if line.kind == "words":
            words.append(line._replace(kind="board"))
            if len(words) > MAX_TITLE_LINES:
                raise table.error(line.number, f"{MAX_TITLE_LINES} lines hold no board")
            continue
        if words and (line.kind == "grid" or (line.kind == "board" and words[-1].text[0] == "#")):
            line = line._replace(label=words.pop().text.strip(" \t,;:"))
        if line.kind in ("board", "grid", "header"):
            for word in words:
                if is_at_top:
                    table.remark(word.number, f"{quoted(word.text)} is taken for a title")
                    table.take_prose(word.number, word.text)
                else:
                    yield word
            words, is_at_top = [], False
        if line.kind != "header":
            yield line
    yield from words


def _cells(table: Table, number: int, text: str) -> dict[str, str]:
    """A board's line may be a row of a table without a header, or else start with a label."""
    for separator in filter(text.__contains__, SEPARATORS):
        cells = [cell.strip() for cell in cells_of(text, separator)]
        boards = [cell for cell in cells if count_cards(cell) > 1]
        is_row = len(boards) == 1 < len(cells) and looks_like_board(boards[0])
        if is_row and not split_label(boards[0])[0]:
            if any(map(_OTHER_LIMIT.fullmatch, cells[cells.index(boards[0]) :])):
                table.remark(number, "a digit without a heading is not read as a limit")
            # Reversed, so that of several cells of one kind the first counts.
            return {_heading_for(cell): cell for cell in reversed(cells) if cell}
    label, rest = split_label(text)
    is_name = label and not _BOARD_HEADER.fullmatch(label)
    return {"board": rest, "name": label} if is_name else {"board": rest}


def _heading_for(cell: str) -> str:
    """A board, moves and a level show by themselves. Any other cell may be the deal's name."""
    if looks_like_board(cell):
        return "board"
    if cards.looks_like_moves(cell):
        return "moves"
    return "level" if pack_named(cell) else "name"
