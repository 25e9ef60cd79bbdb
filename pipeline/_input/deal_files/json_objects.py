"""What one JSON object holds: deals, a part of one, or things said of the deals around it."""

import re
from collections.abc import Iterator

from crescent_core.cards import PILE_SIZE
from crescent_core.errors import BoardError, quoted
from pipeline._input.card_spellings import holds_moves, looks_like_board, looks_like_piles
from pipeline._input.headings import heading_of
from pipeline._input.notes import Fault, Remark

from .card_labels import PILE_WORDS
from .entries import (
    HEADINGS,
    Entry,
    Finding,
    is_known_heading,
    is_like_limit,
    level_named,
    names_limit,
    unused_cells,
)
from .foundations import is_foundations, require_starting_foundations
from .json_cards import Members, Value, as_board, as_card, as_pile

_DEAL_LISTS = ("deals", "boards", "расклады")
_NO_NAME = re.compile(rf"({PILE_WORDS}|deck)s?$|^(start|state|position|data)$")
# Objects beside a deal whose name and redeals are somebody else's, or a count of those used.
_OTHER_MATTERS = re.compile("player|user|author|owner|generator|stat[si]|result|score|solution")
_WORD = re.compile(r"^(?!true$|false$).*[^\W\d]")
_PILES = re.compile(r"(?=.*[^\W\d])[\w ?]{2,}(/[\w ?]*)+")
_NAMES = HEADINGS["name"] + HEADINGS["alias"]
_SHARED = {key for field in ("name", "level", "moves", "maybe moves") for key in HEADINGS[field]}


def holds_deals(key: str) -> bool:
    return heading_of(key) in _DEAL_LISTS or bool(level_named(key))


def reduce_object(line: int, members: Members, among_deals: bool) -> Value:
    """`among_deals` says that the key above promises deals, as "easy" does."""
    has_board = any(heading_of(key) == "board" for key, _ in members)
    if not has_board and (card := as_card(line, members)):
        return card
    holders, rest = _deals_apart(line, members, has_board)
    own = {heading_of(key): _cell(heading_of(key), value) for key, value in rest}
    beside = _said_beside(rest)
    if not holders:
        text = " ".join(value.text for _, value in rest)
        value = as_pile(line, rest) or Value(line, text, opening="{")
        value.cells = beside | {key: text for key, text in own.items() if text}
        return value
    found = [finding for _, value in holders for finding in value.findings or []]
    is_listed = any(value.opening == "[" for _, value in holders)
    alone = not is_listed and sum(isinstance(finding, Entry) for finding in found) == 1
    for key, value in holders:
        for entry in value.findings or []:
            if isinstance(entry, Entry):
                _inherit(entry, "" if value.opening == "[" else key, level_named(key), own, alone)
                if beside:
                    entry.fill(beside, alone=False)
    found += unused_cells(line, own | beside)
    if not has_board:
        found[:0] = _moved_foundations(rest)
        found += _strays(rest, holders, among_deals)
    return Value(line, findings=found, opening="[" if is_listed else "{")


def _deals_apart(line: int, members: Members, has_board: bool) -> tuple[Members, Members]:
    """The members that hold deals, each with its findings, and the others."""
    if not has_board and (board := as_board([m for m in members if not _is_foundations(*m)])):
        holders = [(key, value) for key, value in members if value.findings is not None]
        rest = [m for m in members if m[1].findings is None and not m[1].cards]
        return [*holders, ("board", Value(line, findings=[Entry(line, board)]))], rest
    has_deals = not has_board and any(
        value.findings is not None or looks_like_piles(value.text) for _, value in members
    )

    def is_board(key: str, value: Value) -> bool:
        if has_board or not has_deals or _is_foundations(key, value):
            return heading_of(key) == "board"
        is_garbled = value.cards >= PILE_SIZE // 2 and heading_of(key) not in _SHARED
        return is_garbled or looks_like_piles(value.text)

    holders, rest = [], []
    for key, value in members:
        if value.findings is None and is_board(key, value):
            value = Value(
                value.line, findings=[Entry(value.line, value.text)], is_text=not value.opening
            )
        (rest if value.findings is None else holders).append((key, value))
    return holders, rest


def _inherit(entry: Entry, key: str, level: str | None, cells: dict[str, str], alone: bool) -> None:
    is_name = not (holds_deals(key) or is_known_heading(key) or _NO_NAME.search(heading_of(key)))
    entry.level = entry.level or level or ""
    if alone:
        entry.fill(cells)
    entry.alias = entry.alias or (key if is_name else "")
    if not alone:
        entry.fill(cells, alone=False)


def _cell(heading: str, value: Value) -> str:
    """A list or an object is no name, and its moves are no count even if they are numbers."""
    if not value.opening or not value.text or heading in HEADINGS["redeals"]:
        return value.text
    if heading in HEADINGS["moves"]:
        return f"[{value.text}]"
    return value.text if value.opening == "[" and heading not in _NAMES else ""


def _said_beside(members: Members) -> dict[str, str]:
    """What objects without deals, such as "rules", say of the deals beside them."""
    said: dict[str, str] = {}
    for key, value in members:
        above = heading_of(key)
        is_of_deals = value.opening == "{" and not _OTHER_MATTERS.search(above)
        for heading, text in value.cells.items():
            if is_of_deals and heading in HEADINGS["redeals"]:
                earlier = said.setdefault("redeals", text)
                said["redeals"] = earlier if earlier == text else f"{earlier} or {text}"
            elif is_of_deals and heading in _SHARED:
                said.setdefault(heading, text)
            elif (
                is_like_limit(heading)
                or names_limit(text)
                or (holds_moves(text) and "solution" not in above + heading)
            ):
                said.setdefault(f"{above}.{heading}", text)
    return said


def _is_foundations(key: str, value: Value) -> bool:
    is_called_so = "foundation" in key.lower() and not looks_like_board(value.text)
    return is_called_so or (value.cards in (4, 8) and is_foundations(value.text))


def _moved_foundations(members: Members) -> Iterator[Finding]:
    for key, value in members:
        try:
            if _is_foundations(key, value):
                require_starting_foundations(value.text)
        except BoardError as error:
            yield Fault(value.line, str(error))


def _strays(members: Members, holders: Members, among_deals: bool) -> Iterator[Finding]:
    """Where keys name deals or levels, one that holds something else may be a deal gone wrong."""
    are_named = not any(is_known_heading(key) or holds_deals(key) for key, _ in holders)
    are_texts = are_named and all(value.is_text for _, value in holders)
    for key, value in members:
        if value.opening == "{":
            may_name_deal = are_named and not value.cells.keys().isdisjoint(HEADINGS["board"])
        else:
            is_word = are_texts and not value.opening and bool(_WORD.search(value.text))
            may_name_deal = not is_known_heading(key) and ((are_named and among_deals) or is_word)
        is_stray = may_name_deal or level_named(key)
        if is_stray and (among_deals or level_named(key)) and _PILES.fullmatch(value.text):
            yield Entry(value.line, value.text)
        elif is_stray:
            yield Remark(value.line, f"{quoted(key)} holds no board, and is passed over")
