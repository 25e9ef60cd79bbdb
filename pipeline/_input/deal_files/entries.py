"""A deal as a file has it, before its text is checked, and the headings that it goes by."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from pipeline._grading.levels import PROMISES
from pipeline._input.card_spellings import count_cards, holds_moves, looks_like_board
from pipeline._input.headings import heading_of
from pipeline._input.limits import MAX_NAME
from pipeline._input.notes import Fault, Remark

# The likeliest heading first.
HEADINGS = {
    "board": ("board", "расклад", "layout", "piles", "tableau", "cards", "карты", "раздача"),
    "name": ("name", "название", "имя", "dealname", "title"),
    "alias": ("id", "dealid", "number", "номер", "no", "#", "deal", "game"),
    "level": ("level", "уровень", "claimedlevel", "claimed"),
    "maybe level": ("pack", "difficulty", "сложность"),
    "redeals": (
        *("redeals", "пересдачи", "пересдач", "redeallimit", "redealslimit", "maxredeals"),
        *("redealsmax", "redealsallowed", "allowedredeals", "numredeals", "numberofredeals"),
    ),
    "moves": ("moves", "ходы"),
    "maybe moves": ("after", "history", "movehistory", "movelist", "movesplayed", "played"),
}

_LEVELS = {
    heading_of(word): pack
    for pack, promise in PROMISES.items()
    for word in (pack, promise.russian_title, promise.russian_title.replace("ё", "е"))
}
_KNOWN_HEADINGS = {heading for headings in HEADINGS.values() for heading in headings}
# Our own answers. Their moves are no game in progress, and their redeals no limit.
_OUR_HEADINGS = ("solution", "lastsolution", "hint", "illegal", "reason", "redealsused")
_LIMIT_WORD = re.compile("redeal|пересда|reshuffle|^(max)?(rounds|passes)$")
_LIMIT_IN_PROSE = re.compile(
    r"\d\W{0,3}(redeal|пересда)|(redeal|пересда)[\w ]{0,12}\W{0,3}\d", re.I
)
_COUNT = re.compile(r"[-+]?[\d\s.,]*+([eE][-+]?\d+)?|true|false|none|null|nan|#?n/a", re.I)
_SEVERAL_NUMBERS = re.compile(r"\d[\s,]+\d\d?(?!\d)[\s,]+\d")


@dataclass(slots=True)
class Entry:
    """`number` is its line or row. `alias` is an id or a key, which serves where no name does."""

    number: int
    board: str
    name: str = ""
    alias: str = ""
    level: str = ""
    redeals: str = ""
    moves: str = ""

    def fill(self, cells: Mapping[str, str], alone: bool = True) -> None:
        """Take what is missing from cells keyed by `heading_of`, which other deals may share."""
        if alone or not self.alias:
            self.name = self.name or _first(cells, HEADINGS["name"])
        if alone:
            self.alias = self.alias or _first(cells, HEADINGS["alias"])
        self.level = self.level or _level(cells)
        self.redeals = self.redeals or _first(cells, HEADINGS["redeals"])
        self.moves = self.moves or _saved_moves(cells)


Finding = Entry | Fault | Remark


def is_known_heading(text: str) -> bool:
    return heading_of(text) in _KNOWN_HEADINGS


@lru_cache(maxsize=1024)
def is_like_limit(heading: str) -> bool:
    return heading not in _OUR_HEADINGS and bool(_LIMIT_WORD.search(heading))


def names_limit(text: str) -> bool:
    return len(text) > len("redeal") and bool(_LIMIT_IN_PROSE.search(text[:MAX_NAME]))


def level_named(text: str) -> str | None:
    return _LEVELS.get(heading_of(text))


def row_findings(number: int, board: str, cells: Mapping[str, str]) -> Iterator[Finding]:
    """From a board and the other cells of its row."""
    entry = Entry(number, board)
    entry.fill(cells)
    yield entry
    yield from unused_cells(number, cells)


def unused_cells(number: int, cells: Mapping[str, str]) -> Iterator[Remark]:
    for heading, text in cells.items():
        # `show` gives its solution a second time, by rounds.
        is_solution = "solution" in cells and heading.startswith("rounds") and holds_moves(text)
        if heading in _OUR_HEADINGS or is_solution or not text.strip():
            continue
        if looks_like_board(text):
            yield Remark(number, f"{heading!r} holds another board, which is not read")
        elif heading in _KNOWN_HEADINGS:
            continue
        elif is_like_limit(heading) or names_limit(text):
            yield Remark(number, f"{heading!r} is not taken for the limit, which is called redeals")
        elif holds_moves(text):
            yield Remark(number, f"{heading!r} is not taken for a game's moves: call those moves")


def unused_prose(number: int, text: str, what: str) -> Iterator[Remark]:
    """What a comment, a title or a label holds that might have been meant to count."""
    pieces = (text, *re.split(r'[:,;\t"]|(?<=[^\W\d]{3})\s', text))
    if looks_like_board(text) or any(count_cards(piece) >= 6 for piece in pieces):
        yield Remark(number, f"{what} holds a board or a part of one, which is not read")
    elif names_limit(text):
        yield Remark(number, f"{what} names a number of redeals, which is not used: see --redeals")
    elif holds_moves(text):
        yield Remark(number, f"{what} holds moves, which are not played")


def stated_field(text: str) -> tuple[str, str] | None:
    """The field and value of a line such as `Redeals: 3`, `3 redeals` or `moves = 1>6 R`."""
    line = text.strip(" \t,;|")
    for pattern in (r"([^:=,;|\t]{1,30})[:=,;|\t](.*)", r"(\D{1,30}) (\d.*)"):
        if parts := re.fullmatch(pattern, line):
            for name in ("redeals", "moves"):
                if heading_of(parts[1]) in HEADINGS[name]:
                    return name, parts[2].strip(' \t,;"')
    count = re.fullmatch(r"(\d+) (redeals?|пересдач[аи]?)\.?", line, re.IGNORECASE)
    return ("redeals", count[1]) if count else None


def _first(cells: Mapping[str, str], headings: Iterable[str]) -> str:
    for heading in headings:
        if heading in cells and cells[heading].strip():
            return cells[heading]
    return ""


def _level(cells: Mapping[str, str]) -> str:
    maybe = (key for key in HEADINGS["maybe level"] if key in cells and level_named(cells[key]))
    return _first(cells, HEADINGS["level"]) or _first(cells, maybe)


def _saved_moves(cells: Mapping[str, str]) -> str:
    is_our_game = "cardsleft" in cells and cells.get("player") == "hint"
    moves = _first(cells, HEADINGS["moves"]).strip()
    is_count = _COUNT.fullmatch(moves) and not _SEVERAL_NUMBERS.search(moves)
    if moves and not is_count and not is_our_game:
        return moves
    is_our_answer = "verdict" in cells or "hint" in cells
    others = (key for key in HEADINGS["maybe moves"] if key != "after" or not is_our_answer)
    present = (key for key in others if key in cells)
    return _first(cells, (key for key in present if holds_moves(cells[key]) or cells[key] == "R"))
