"""Cards, piles and boards that JSON spells as objects and lists, turned into their text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from crescent_core.cards import PILES, RANKS
from pipeline._input.card_spellings import count_cards, looks_like_board
from pipeline._input.headings import heading_of

from .card_labels import numbered
from .entries import Finding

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


@dataclass
class Value:
    """A JSON value, reduced as soon as it is read: to its deals if it has any, else to text."""

    line: int
    text: str = ""
    findings: list[Finding] | None = None
    opening: str = ""
    """`[` or `{`, and nothing for a scalar."""
    is_text: bool = False
    """Whether it was a board written as one string."""
    cells: dict[str, str] = field(default_factory=dict)
    """What an object without deals says, which may be meant for the deals beside it."""
    pile: str = ""
    """The number that a pile gives itself, or a card its pile."""
    place: int = 0
    """Where in its pile a card says that it lies."""

    @cached_property
    def cards(self) -> int:
        return count_cards(self.text) if len(self.text) > 1 else 0


Members = Sequence[tuple[str, Value]]


def as_card(line: int, members: Members) -> Value | None:
    """{"rank": "10", "suit": "spades"} or {"card": "TS", "faceUp": false}."""
    cells = {heading_of(key): value.text for key, value in members if not value.opening}
    rank, suit = (_first(cells, keys).strip().lower() for keys in (_RANK_KEYS, _SUIT_KEYS))
    if rank and suit:
        # Programs number the suits in every order, so a number stays one and is refused.
        card = _RANKS.get(rank, rank) + _SUITS.get(suit[:3], suit)
    elif not (card := _first(cells, ("card", "code", "карта"))) or count_cards(card) != 1:
        return None
    place = _first(cells, _PLACE_KEYS)
    text = f"<{card}>" if _FACE_DOWN & set(cells.items()) else card
    pile = _first(cells, _PILE_KEYS)
    return Value(line, text, opening="{", pile=pile, place=_whole(place))


def as_pile(line: int, members: Members) -> Value | None:
    """{"pile": 3, "cards": […]} or {"down": […], "up": […]}."""
    parts = [(key, value) for key, value in members if value.cards]
    parts = [part for part in parts if part[1].opening or part[1].cards > 1] or parts
    if not 0 < sum(value.cards for _, value in parts) <= PILES + 1:
        return None
    parts.sort(key=lambda part: bool(re.search("up|top|open|visible", part[0].lower())))
    cells = {heading_of(key): value.text for key, value in members if not value.cards}
    text = " ".join(value.text for _, value in parts)
    return Value(line, text, opening="{", pile=_first(cells, _LABEL_KEYS))


def as_board(members: Members) -> str | None:
    """{"1": […], "10": […], …}: a pile under each key."""
    piles = [(key, value) for key, value in members if 0 < value.cards <= _MOST_CARDS_OF_A_PILE]
    if len(piles) < PILES // 2:
        return None
    return "\n".join(numbered(key, value.text) for key, value in piles)


def listed_cards(items: Sequence[Value]) -> str | None:
    """The text of a list of cards, or of a list of piles."""
    with_cards = [item for item in items if item.cards]
    are_deals = any("/" in item.text.strip("/") or looks_like_board(item.text) for item in items)
    if are_deals or 2 * len(with_cards) < len(items) or not items:
        return None
    if any(item.cards > 1 for item in items):
        return "\n".join(numbered(item.pile, item.text) for item in items)
    if len({item.pile for item in items}) == 1:
        return _joined(items)
    piles = groupby(sorted(items, key=lambda card: card.pile), key=lambda card: card.pile)
    return "\n".join(numbered(pile, _joined([*cards])) for pile, cards in piles)


def _joined(cards: Sequence[Value]) -> str:
    return " ".join(card.text or "?" for card in sorted(cards, key=lambda card: card.place))


def _first(cells: dict[str, str], keys: Sequence[str]) -> str:
    return next((cells[key] for key in keys if cells.get(key)), "")


def _whole(text: str) -> int:
    return int(text) if re.fullmatch("[0-9]{1,9}", text) else 0
