"""Boards that JSON spells as lists and objects of piles and cards, rewritten as text."""

import re
from typing import Any

from crescent_core.cards import PILES, RANKS

from .cards import count_cards, is_foundations, is_meant_as_board, numbered
from .json_tables import STRICT
from .tables import Cells, columns_called, text_of

_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_RANKS = dict(zip(_RANK_WORDS.split(), RANKS, strict=True))
_RANKS |= {"1": "A", "11": "J", "12": "Q", "13": "K", "14": "A"}
_RANKS |= {"туз": "A", "валет": "J", "дама": "Q", "король": "K"}
# By the first letters of their names. Russian ones are cut to initials, as the cards' are.
_SUIT_NAME = re.compile("(c)lu.*|(d)ia.*|(h)ea.*|(s)pa.*|([тк])ре.*|(б)уб.*|(ч)[её]р.*|(п)ик.*")
_PLACE_KEYS = "pile pileindex pilenumber column col stack стопка position pos index row order"
_FACE_DOWN = re.compile('(?i)"(face_?)?(up": false|down": true)|"hidden": true')


def parse_with_boards(text: str) -> Any:
    """JSON in which each board has become an object with its text under "board"."""
    return _as_row(_as_text(STRICT.decode(text)))


def _as_text(value: Any) -> Any:
    """A card, a pile or a board as text. Any other value stays, with the boards in it rewritten."""
    if isinstance(value, list):
        items = [*map(_as_text, value)]
        counts = [*map(_count, items)]
        if 2 * counts.count(0) >= len(items):
            return [*map(_as_row, items)]
        places, texts = map(_place, value), map(text_of, items)
        if max(counts) > 1:
            return "\n".join(map(numbered, places, texts))
        # Cards that say where they lie need not be listed in that order.
        return "cards that give their own places" if any(places) else " ".join(texts)
    if not isinstance(value, dict):
        return value
    if boards := columns_called("board", *value):
        return value | {key: _as_text(value[key]) for key in boards}
    members = {key: _as_text(member) for key, member in value.items()}
    piles = {
        key: text for key, text in members.items() if _count(text) > 1 and not is_foundations(text)
    }
    rest = {key: _as_row(member) for key, member in members.items() if key not in piles}
    if len(piles) >= PILES // 2:  # {"1": […], "2": […], …}
        return rest | {"board": "\n".join(map(numbered, piles, piles.values()))}
    if len(piles) == 1 and columns_called("cards карты", *piles):  # {"pile": 3, "cards": […]}
        return piles.popitem()[1]
    return _card(members) or {key: _as_row(member) for key, member in members.items()}


def _as_row(value: Any) -> Any:
    return {"board": value} if isinstance(value, str) and is_meant_as_board(value) else value


def _count(value: Any) -> int:
    """The cards of a card, a pile or a row across the piles, and 0 for anything else."""
    count = count_cards(value) if isinstance(value, str) and "/" not in value else 0
    return count if count <= PILES + 1 else 0


def _said(value: Any, keys: str) -> str:
    """What an object has under the first of these keys."""
    found = columns_called(keys, *value) if isinstance(value, dict) else []
    return text_of(value[found[0]]).strip().lower() if found else ""


def _place(value: Any) -> str:
    is_pile = _said(value, "cards карты")
    return _said(value, _PLACE_KEYS + " number no n id name" * bool(is_pile))


def _card(members: Cells) -> str:
    """{"rank": "10", "suit": "spades"} or {"card": "TS", "faceUp": false}."""
    rank = _said(members, "rank value face r v number достоинство ранг")
    suit = _said(members, "suit s масть")
    card = _said(members, "card code карта")
    if rank and suit:
        # Programs number the suits in every order, so a number stays one and is refused.
        card = _RANKS.get(rank, rank) + (suit[0] if _SUIT_NAME.match(suit) else suit)
    elif count_cards(card) != 1:
        return ""
    return f"<{card}>" if _FACE_DOWN.search(text_of(members)) else card
