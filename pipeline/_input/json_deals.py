"""Deals in JSON, wherever they stand and however their piles and cards are spelled."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import groupby, islice

from crescent_core.cards import PILE_SIZE, PILES, RANKS
from crescent_core.errors import quoted

from . import cards, entries
from .cards import count_cards, looks_like_board, looks_like_piles, numbered
from .documents import Document
from .entries import FIELDS, HEADINGS, Entry, Finding, first_of, level_named, note_cells
from .json_values import JsonNode, json_values
from .limits import MAX_DEALS_READ
from .notes import Fault, UnreadableError
from .tables import heading_of

_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_RANKS = {
    **dict(zip(_RANK_WORDS.split(), RANKS, strict=True)),
    **{str(number): rank for number, rank in enumerate(RANKS + "A", 1)},
    **{"туз": "A", "валет": "J", "дама": "Q", "король": "K"},
}
_SUITS = {"clu": "C", "dia": "D", "hea": "H", "spa": "S"}
_SUITS |= {"тре": "C", "кре": "C", "буб": "D", "чер": "H", "пик": "S"}
_RANK_KEYS = ("rank", "value", "face", "r", "v", "number", "достоинство", "ранг")
_SUIT_KEYS = ("suit", "s", "масть")
_PILE_KEYS = ("pile", "pileindex", "pilenumber", "column", "col", "stack", "стопка")
_PLACE_KEYS = ("position", "pos", "index", "row", "order")
_LABEL_KEYS = (*_PILE_KEYS, "number", "no", "n", *_PLACE_KEYS, "id", "name")
_FACE_DOWN = {("faceup", "false"), ("up", "false"), ("facedown", "true"), ("hidden", "true")}
_MOST_CARDS_OF_A_PILE = 12

_DEAL_LISTS = ("deals", "boards", "расклады")
_NO_NAME = re.compile(rf"({cards.PILE_WORDS}|deck)s?$|^(start|state|position|data)$")
# Objects beside a deal whose name and redeals are somebody else's, or a count of those used.
_OTHER_MATTERS = re.compile("player|user|author|owner|generator|stat[si]|result|score|solution")
_WORD = re.compile(r"^(?!true$|false$).*[^\W\d]")
_PILES = re.compile(r"(?=.*[^\W\d])[\w ?]{2,}(/[\w ?]*)+")
_SHARED = {key for field in ("name", "level", "moves", "maybe moves") for key in HEADINGS[field]}


@dataclass
class _Value:
    """A JSON value, reduced as soon as it is read: to its deals if it has any, else to text."""

    line: int
    text: str = ""
    findings: list[Finding] | None = None
    opening: str = ""
    is_text: bool = False  # Whether it was a board written as one string.
    cells: dict[str, str] = field(default_factory=dict)
    """What an object without deals says, which may be meant for the deals beside it."""
    pile: str = ""  # The number that a pile gives itself, or a card its pile.
    place: int = 0  # Where in its pile a card says that it lies.

    @cached_property
    def cards(self) -> int:
        return count_cards(self.text) if len(self.text) > 1 else 0


_Members = Sequence[tuple[str, _Value]]


def read_json(document: Document) -> Iterator[Finding]:
    reduce, take_comment = partial(_reduce, document), partial(entries.note_prose, document)
    return _series(document, json_values(document.lines, document.format, reduce, take_comment))


def _series(document: Document, values: Iterable[_Value | Fault]) -> Iterator[Finding]:
    """Values that should each hold deals. If the first only states a limit, it is a header."""
    header: dict[str, str] = {}
    for place, value in enumerate(values):
        if isinstance(value, Fault):
            found: list[Finding] = [value]
        elif value.findings is not None:
            found = value.findings
        elif value.opening != "{" or value.cards:
            found = [Entry(value.line, value.text)]
        # With a name or a level, it would be a deal that has lost its board.
        elif (header or not place) and {*filter(None, map(FIELDS.get, value.cells))} == {"redeals"}:
            header, found = value.cells, []
            document.remark(value.line, "its redeals are taken for the limit of the deals below")
            note_cells(document, value.line, header)
        else:
            found = [Fault(value.line, 'there is no "board" here')]
        for finding in found:
            if header and isinstance(finding, Entry):
                finding.fill(header)
            yield finding


def _reduce(document: Document, node: JsonNode[_Value]) -> _Value:
    """In a list of deals every item must be one; a list without any deal is some other data."""
    if not node.opening:
        return _Value(node.line, node.text)
    is_promised = node.key is not None and _holds_deals(node.key)
    if node.opening == "{":
        among_deals = is_promised and not node.is_item
        return _reduce_object(document, node.line, [*node.members], among_deals)
    items = [item for _, item in islice(node.members, MAX_DEALS_READ + 1)]
    if len(items) > MAX_DEALS_READ:
        raise UnreadableError(f"a list may hold at most {MAX_DEALS_READ:,} items", node.line)
    has_deals = any(item.findings for item in items)
    if not has_deals and (text := _listed_cards(items)):
        return _Value(node.line, text, opening="[")
    is_promised = is_promised or node.key is None
    if has_deals or is_promised or any(looks_like_piles(item.text) for item in items):
        return _Value(node.line, findings=[*_series(document, items)], opening="[")
    cells = {heading: text for item in items for heading, text in item.cells.items()}
    return _Value(node.line, " ".join(item.text for item in items), opening="[", cells=cells)


def _holds_deals(key: str) -> bool:
    return heading_of(key) in _DEAL_LISTS or bool(level_named(key))


def _reduce_object(document: Document, line: int, members: _Members, among_deals: bool) -> _Value:
    """`among_deals` says that the key above promises deals, as "easy" does."""
    has_board = any(heading_of(key) == "board" for key, _ in members)
    if not has_board and (card := _as_card(line, members)):
        return card
    holders, rest = _deals_apart(line, members, has_board)
    own = {heading_of(key): _cell(FIELDS.get(heading_of(key)), value) for key, value in rest}
    beside = _said_beside(rest)
    if not holders:
        text = " ".join(value.text for _, value in rest)
        value = _as_pile(line, rest) or _Value(line, text, opening="{")
        value.cells = beside | {key: text for key, text in own.items() if text}
        return value
    found = [finding for _, value in holders for finding in value.findings or []]
    is_listed = any(value.opening == "[" for _, value in holders)
    alone = not is_listed and sum(isinstance(finding, Entry) for finding in found) == 1
    for key, value in holders:
        heading = heading_of(key)
        is_plain = _holds_deals(key) or heading in FIELDS or _NO_NAME.search(heading)
        for entry in (entry for entry in value.findings or [] if isinstance(entry, Entry)):
            entry.level = entry.level or level_named(key) or ""
            if alone:
                entry.fill(own)
            entry.alias = entry.alias or ("" if is_plain or value.opening == "[" else key)
            for cells in filter(None, [beside] if alone else [own, beside]):
                entry.fill(cells, alone=False)
    note_cells(document, line, own | beside)
    if not has_board:
        for value in (value for key, value in rest if _is_foundations(key, value)):
            if cause := cards.foundations_fault(value.text):
                found.insert(0, Fault(value.line, cause))
        found += _strays(document, rest, holders, among_deals)
    return _Value(line, findings=found, opening="[" if is_listed else "{")


def _deals_apart(line: int, members: _Members, has_board: bool) -> tuple[_Members, _Members]:
    """The members that hold deals, each with its findings, and the others."""
    small = [] if has_board else [m for m in members if 0 < m[1].cards <= _MOST_CARDS_OF_A_PILE]
    piles = [member for member in small if not _is_foundations(*member)]
    if len(piles) >= PILES // 2:  # {"1": […], "10": […], …}
        board = "\n".join(numbered(key, value.text) for key, value in piles)
        holders = [(key, value) for key, value in members if value.findings is not None]
        rest = [m for m in members if m[1].findings is None and not m[1].cards]
        return [*holders, ("board", _Value(line, findings=[Entry(line, board)]))], rest
    has_deals = not has_board and any(
        value.findings is not None or looks_like_piles(value.text) for _, value in members
    )

    def is_board(key: str, value: _Value) -> bool:
        if has_board or not has_deals or _is_foundations(key, value):
            return heading_of(key) == "board"
        is_garbled = value.cards >= PILE_SIZE // 2 and heading_of(key) not in _SHARED
        return is_garbled or looks_like_piles(value.text)

    holders, rest = [], []
    for key, value in members:
        if value.findings is None and is_board(key, value):
            found: list[Finding] = [Entry(value.line, value.text)]
            value = _Value(value.line, findings=found, is_text=not value.opening)
        (rest if value.findings is None else holders).append((key, value))
    return holders, rest


def _cell(meant: str | None, value: _Value) -> str:
    """A list or an object is no name, and its moves are no count even if they are numbers."""
    if not value.opening or not value.text or meant == "redeals":
        return value.text
    if meant == "moves":
        return f"[{value.text}]"
    return value.text if value.opening == "[" and meant not in ("name", "alias") else ""


def _said_beside(members: _Members) -> dict[str, str]:
    """What objects without deals, such as "rules", say of the deals beside them."""
    said: dict[str, str] = {}
    for key, value in members:
        above = heading_of(key)
        is_of_deals = value.opening == "{" and not _OTHER_MATTERS.search(above)
        for heading, text in value.cells.items():
            is_game = cards.holds_moves(text) and "solution" not in above + heading
            if is_of_deals and heading in HEADINGS["redeals"]:
                earlier = said.setdefault("redeals", text)
                said["redeals"] = earlier if earlier == text else f"{earlier} or {text}"
            elif is_of_deals and heading in _SHARED:
                said.setdefault(heading, text)
            elif entries.is_like_limit(heading) or entries.names_limit(text) or is_game:
                said.setdefault(f"{above}.{heading}", text)
    return said


def _is_foundations(key: str, value: _Value) -> bool:
    is_called_so = "foundation" in key.lower() and not looks_like_board(value.text)
    return is_called_so or (value.cards in (4, 8) and cards.is_foundations(value.text))


def _strays(
    document: Document, members: _Members, holders: _Members, among_deals: bool
) -> Iterator[Entry]:
    """Where keys name deals or levels, one that holds something else may be a deal gone wrong."""
    are_named = not any(heading_of(key) in FIELDS or _holds_deals(key) for key, _ in holders)
    are_texts = are_named and all(value.is_text for _, value in holders)
    for key, value in members:
        is_known = heading_of(key) in FIELDS
        if value.opening == "{":
            may_name_deal = are_named and not value.cells.keys().isdisjoint(HEADINGS["board"])
        else:
            is_word = are_texts and not value.opening and bool(_WORD.search(value.text))
            may_name_deal = (is_word or (are_named and among_deals)) and not is_known
        is_stray = may_name_deal or level_named(key)
        if is_stray and (among_deals or level_named(key)) and _PILES.fullmatch(value.text):
            yield Entry(value.line, value.text)
        elif is_stray:
            document.remark(value.line, f"{quoted(key)} holds no board, and is passed over")


def _as_card(line: int, members: _Members) -> _Value | None:
    """{"rank": "10", "suit": "spades"} or {"card": "TS", "faceUp": false}."""
    cells = {heading_of(key): value.text for key, value in members if not value.opening}
    rank, suit = (first_of(cells, keys).strip().lower() for keys in (_RANK_KEYS, _SUIT_KEYS))
    if rank and suit:
        # Programs number the suits in every order, so a number stays one and is refused.
        card = _RANKS.get(rank, rank) + _SUITS.get(suit[:3], suit)
    elif not (card := first_of(cells, ("card", "code", "карта"))) or count_cards(card) != 1:
        return None
    place = first_of(cells, _PLACE_KEYS)
    text = f"<{card}>" if _FACE_DOWN & set(cells.items()) else card
    height = int(place) if re.fullmatch("[0-9]{1,9}", place) else 0
    return _Value(line, text, opening="{", pile=first_of(cells, _PILE_KEYS), place=height)


def _as_pile(line: int, members: _Members) -> _Value | None:
    """{"pile": 3, "cards": […]} or {"down": […], "up": […]}."""
    parts = [(key, value) for key, value in members if value.cards]
    parts = [part for part in parts if part[1].opening or part[1].cards > 1] or parts
    if not 0 < sum(value.cards for _, value in parts) <= PILES + 1:
        return None
    parts.sort(key=lambda part: bool(re.search("up|top|open|visible", part[0].lower())))
    cells = {heading_of(key): value.text for key, value in members if not value.cards}
    text = " ".join(value.text for _, value in parts)
    return _Value(line, text, opening="{", pile=first_of(cells, _LABEL_KEYS))


def _listed_cards(items: Sequence[_Value]) -> str | None:
    """The text of a list of cards, or of a list of piles."""
    with_cards = [item for item in items if item.cards]
    are_deals = any("/" in item.text.strip("/") or looks_like_board(item.text) for item in items)
    if are_deals or 2 * len(with_cards) < len(items) or not items:
        return None
    if any(item.cards > 1 for item in items):
        return "\n".join(numbered(item.pile, item.text) for item in items)
    ordered = sorted(items, key=lambda card: (card.pile, card.place))
    runs = groupby(ordered, key=lambda card: card.pile)
    piles = {pile: " ".join(card.text or "?" for card in own) for pile, own in runs}
    return "\n".join(map(numbered, piles, piles.values()) if len(piles) > 1 else piles.values())
