"""Deals in JSON and JSON Lines, wherever in the document they stand."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from crescent_core.cards import PILE_SIZE

from .json_cursor import JsonCursor
from .lines import is_remark
from .records import (
    HEADINGS,
    Fault,
    Finding,
    Line,
    Record,
    UnreadableError,
    heading_of,
    is_known_heading,
    level_named,
    record_of,
)
from .spellings import count_cards, looks_like_board

_OPENING = re.compile(r'\s*(\{\s*(["\'}]|//|/\*|$)|\[\s*(["\[\]{]|//|/\*|$)|/\*)')
_WHOLE_LINE = re.compile(r"\s*+(\{.*\}|\[.*\])[\s,]*+")
_DEAL_LISTS = ("deals", "boards", "расклады")
_NO_BOARD = 'there is no "board" here'


@dataclass(frozen=True)
class _Context:
    """What the keys above a value say of it, as in {"easy": {"first": BOARD}}."""

    holds_deals: bool = True
    name: str = ""
    level: str = ""

    def under(self, key: str) -> "_Context":
        if level_named(key):
            return _Context(level=key)
        holds_deals = heading_of(key) in _DEAL_LISTS
        return _Context(
            holds_deals, "" if holds_deals or is_known_heading(key) else key, self.level
        )


def starts_json(line: str) -> bool:
    return bool(_OPENING.match(line))


def is_json_lines(first_lines: list[str]) -> bool:
    """Whether the first line, or the second after a broken first, is a value by itself."""
    first = first_lines[0].rstrip()
    candidates = first_lines[:1] if first.endswith(("[", "{", ",", ":")) else first_lines[:2]
    is_open_list = first.lstrip().startswith("[") and not first.endswith("]")
    return not is_open_list and any(map(_WHOLE_LINE.fullmatch, candidates))


def read_json(lines: Iterable[Line]) -> Iterator[Finding]:
    cursor = JsonCursor(line for line in lines if not is_remark(line[1]))
    return _among(cursor, cursor.documents(), _Context())


def read_json_lines(lines: Iterable[Line]) -> Iterator[Finding]:
    """Each line stands alone, so a broken one spoils no other."""
    for line in lines:
        try:
            yield from list(read_json([line]))
        except UnreadableError as error:
            yield Fault(line[0], str(error))


def _among(cursor: JsonCursor, items: Iterator[None], context: _Context) -> Iterator[Finding]:
    """In a list of deals every item must be one; a list without any deal is some other data."""
    context = replace(context, name="")
    holds_deals = context.holds_deals
    misses: list[int] = []
    for _ in items:
        line = cursor.line
        found = False
        for finding in _within(cursor, context):
            if finding is not None:
                yield from (Fault(miss, _NO_BOARD) for miss in misses)
                misses.clear()
                holds_deals = True
                yield finding
            found = True
        if not found and holds_deals:
            yield Fault(line, _NO_BOARD)
        elif not found:
            misses.append(line)


def _within(cursor: JsonCursor, context: _Context) -> Iterator[Finding | None]:
    """The deals in the next value. None stands for a list of deals, which may well be empty."""
    line = cursor.line
    if cursor.peek() == "{":
        yield from _in_object(cursor, context)
    elif cursor.peek() == "[" and not (context.holds_deals and _lists_piles(cursor)):
        if context.holds_deals:
            yield None
        yield from _among(cursor, cursor.items(), context)
    else:
        text = cursor.flattened()
        if context.holds_deals or looks_like_board(text):
            yield Record(line, text, context.name, context.level)


def _in_object(cursor: JsonCursor, context: _Context) -> Iterator[Finding | None]:
    cells: dict[str, str] = {}
    lines: dict[str, int] = {}
    for key in cursor.members():
        line, opening = cursor.line, cursor.peek()
        is_board = heading_of(key) in HEADINGS["board"]
        if opening in ("{", "[") and not (is_board and opening == "["):
            yield from _within(cursor, context.under(key))
        else:
            cells[key], lines[key] = cursor.flattened(), line
    boards = [key for key in cells if heading_of(key) == "board"]
    boards = boards or [key for key, text in cells.items() if looks_like_board(text)]
    taken = set(boards)
    headed = {heading_of(key): text for key, text in cells.items() if key not in taken}
    for key in boards:
        record = record_of(lines[key], cells[key], headed)
        named = context if is_known_heading(key) else context.under(key)
        yield replace(record, name=record.name or named.name, level=record.level or named.level)


def _lists_piles(cursor: JsonCursor) -> bool:
    """Whether the list that comes next is one board: ["2C9DKH…", …] or [["2C", "9D", …], …]."""
    if cursor.peek(1) == "[":
        return count_cards(cursor.peek(2)) == 1
    return 0 < count_cards(cursor.peek(1)) <= PILE_SIZE
