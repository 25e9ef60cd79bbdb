"""A deal as a file has it, before its text is checked, and the headings that it goes by."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from crescent_core.errors import quoted

from .cards import count_cards, holds_moves, looks_like_board
from .documents import Document
from .limits import MAX_NAME
from .notes import Fault
from .references import pack_named
from .tables import NOTHING, heading_of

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
FIELDS = {heading: field for field, headings in HEADINGS.items() for heading in headings}
# Our own answers. Their moves are no game in progress, and their redeals no limit.
OUR_HEADINGS = ("solution", "lastsolution", "hint", "illegal", "reason", "redealsused")
NO_LIMIT = "is not taken for the limit, which counts only under the heading redeals"
_LIMIT_WORD = re.compile("redeal|пересда|shuffle|тасов|recycle|^(max)?(rounds|passes)$")
_LIMIT_IN_PROSE = re.compile(r"(?i)\d\W{0,3}(redeal|пересда)|(redeal|пересда)[\w ]{0,12}\W{0,3}\d")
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
            self.name = self.name or first_of(cells, HEADINGS["name"])
        if alone:
            self.alias = self.alias or first_of(cells, HEADINGS["alias"])
        self.level = self.level or _level(cells)
        self.redeals = self.redeals or first_of(cells, HEADINGS["redeals"], NOTHING)
        self.moves = self.moves or saved_moves(cells)


Finding = Entry | Fault


@lru_cache(maxsize=1024)
def is_like_limit(heading: str) -> bool:
    return heading not in OUR_HEADINGS and bool(_LIMIT_WORD.search(heading))


def names_limit(text: str) -> bool:
    return len(text) > len("redeal") and bool(_LIMIT_IN_PROSE.search(text[:MAX_NAME]))


def level_named(text: str) -> str | None:
    return pack_named(heading_of(text))


def note_cells(document: Document, number: int, cells: Mapping[str, str]) -> None:
    """What a deal's other cells hold that might have been meant to count."""
    for heading, text in cells.items():
        # `show` gives its solution a second time, by rounds.
        is_solution = "solution" in cells and heading.startswith("rounds") and holds_moves(text)
        if heading in OUR_HEADINGS or is_solution or text.strip() in NOTHING:
            continue
        if looks_like_board(text):
            document.remark(number, f"{heading!r} holds another board, which is not read")
        elif heading in FIELDS:
            continue
        elif is_like_limit(heading) or names_limit(text):
            document.remark(number, f"{heading!r} {NO_LIMIT}")
        elif holds_moves(text):
            document.remark(number, f"{heading!r} is not taken for moves: rename it to moves")


def note_prose(document: Document, number: int, text: str, what: str = "a comment") -> None:
    """The same for a comment, a title or a name."""
    pieces = (text, *re.split(r'[:,;\t"]|(?<=[^\W\d]{3})\s', text))
    if looks_like_board(text) or any(count_cards(piece) >= 6 for piece in pieces):
        document.remark(number, f"{what} holds a board or a part of one, which is not read")
    elif names_limit(text):
        document.remark(number, f"{what} names a number of redeals, not used: see --redeals")
    elif holds_moves(text):
        document.remark(number, f"{what} holds moves, which are not played")


def note_title(document: Document, number: int, text: str) -> None:
    document.remark(number, f"{quoted(text)} is taken for a title")
    note_prose(document, number, text, "a title")


def stated_field(text: str) -> tuple[str, str] | None:
    """The field and value of a line such as `Redeals: 3`, `3 redeals` or `moves = 1>6 R`."""
    line = text.strip(" \t,;|")
    for pattern in (r"([^:=,;|\t]{1,30})[:=,;|\t](.*)", r"(\D{1,30}) (\d.*)"):
        parts = re.fullmatch(pattern, line)
        if parts and (field := FIELDS.get(heading_of(parts[1]), "")) in ("redeals", "moves"):
            return field, parts[2].strip(' \t,;"')
    count = re.fullmatch(r"(\d+) (redeals?|пересдач[аи]?)\.?", line, re.IGNORECASE)
    return ("redeals", count[1]) if count else None


def first_of(cells: Mapping[str, str], keys: Iterable[str], empty: Iterable[str] = ("",)) -> str:
    for key in keys:
        if key in cells and cells[key].strip() not in empty:
            return cells[key]
    return ""


def _level(cells: Mapping[str, str]) -> str:
    maybe = (key for key in HEADINGS["maybe level"] if key in cells and level_named(cells[key]))
    return first_of(cells, HEADINGS["level"], NOTHING) or first_of(cells, maybe)


def saved_moves(cells: Mapping[str, str]) -> str:
    is_our_game = "cardsleft" in cells and cells.get("player") == "hint"
    moves = first_of(cells, HEADINGS["moves"], NOTHING).strip()
    is_count = _COUNT.fullmatch(moves) and not _SEVERAL_NUMBERS.search(moves)
    if moves and not is_count and not is_our_game:
        return moves
    is_our_answer = "verdict" in cells or "hint" in cells
    others = (key for key in HEADINGS["maybe moves"] if key != "after" or not is_our_answer)
    present = (key for key in others if key in cells)
    return first_of(cells, (key for key in present if holds_moves(cells[key]) or cells[key] == "R"))
