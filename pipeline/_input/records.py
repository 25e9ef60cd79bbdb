"""What a format's reader finds, before its text is checked, and the headings that it goes by."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

Line = tuple[int, str]
"""A line of a file, with its number counted from 1."""

# The likeliest heading first: a table with `id` and `name` is named by `name`.
HEADINGS = {
    "board": ("board", "расклад", "layout", "piles", "tableau", "cards", "карты", "раздача"),
    "name": (
        *("name", "название", "имя", "dealname", "title", "id", "dealid"),
        *("number", "номер", "no", "#", "deal", "game"),
    ),
    "level": ("level", "уровень", "claimedlevel", "claimed"),
    "maybe level": ("pack", "difficulty", "сложность"),
    "redeals": ("redeals", "пересдачи"),
}

_LEVEL_WORDS = {
    "easy": ("easy", "лёгкий", "легкий"),
    "medium": ("medium", "средний"),
    "hard": ("hard", "сложный"),
    "any": ("any", "любой"),
}
_LEVELS = {word: level for level, words in _LEVEL_WORDS.items() for word in words}
_KNOWN_HEADINGS = {heading for headings in HEADINGS.values() for heading in headings}


@dataclass(frozen=True, slots=True)
class Record:
    """One deal as the user wrote it. `number` is its line, or its row where there are no lines."""

    number: int
    board: str
    name: str = ""
    level: str = ""
    redeals: str = ""


@dataclass(frozen=True, slots=True)
class Fault:
    """Something that stands where a deal should; reading can go on after it."""

    number: int
    cause: str


@dataclass(frozen=True, slots=True)
class Title:
    """A line above the first deal that was passed over, which the user should hear of."""

    number: int
    text: str


Finding = Record | Fault | Title


class UnreadableError(Exception):
    """A fault after which the rest of the file cannot be trusted."""

    def __init__(self, cause: str, number: int | None = None) -> None:
        super().__init__(cause)
        self.number = number


@lru_cache(maxsize=256)
def heading_of(text: str) -> str:
    """A column name or key without case, spaces and punctuation."""
    return re.sub(r"[^\w#]|_", "", unicodedata.normalize("NFKC", text).casefold())


def is_known_heading(text: str) -> bool:
    return heading_of(text) in _KNOWN_HEADINGS


def find_heading(field: str, headings: Iterable[str]) -> str | None:
    """Which of a table's own headings stands for `field`."""
    present = {heading_of(heading): heading for heading in reversed(list(headings))}
    return next((present[heading] for heading in HEADINGS[field] if heading in present), None)


def level_named(text: str) -> str | None:
    return _LEVELS.get(heading_of(text))


def record_of(number: int, board: str, cells: Mapping[str, str]) -> Record:
    """A record from a board and the other cells of its row, which are keyed by `heading_of`."""

    def first(headings: Iterable[str]) -> str:
        return next((cells[key] for key in headings if cells.get(key, "").strip()), "")

    maybe_levels = (key for key in HEADINGS["maybe level"] if level_named(cells.get(key, "")))
    level = first(HEADINGS["level"]) or first(maybe_levels)
    return Record(number, board, first(HEADINGS["name"]), level, first(HEADINGS["redeals"]))
