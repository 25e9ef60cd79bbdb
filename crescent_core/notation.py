"""Boards and moves as text, in the one strict notation that is stored and exported.

Piles count from 0 in code only.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from .cards import DEALT_CARDS, PILE_SIZE, PILES, RANK_OF, SUITS, Piles
from .errors import BoardError, InputError, MalformedMoveError, quoted

SIDES = "AK"
"""A suit's two foundations: the one that starts with the ace, and the one with the king."""

OTHER_SIDE = {"A": "K", "K": "A"}
REDEAL_MOVE = "R"


class ToPile(NamedTuple):
    pile: int
    target: int


class ToFoundation(NamedTuple):
    pile: int
    side: str


class Transfer(NamedTuple):
    """The top card of one foundation goes to the other foundation of its suit."""

    suit: str
    source: str


def to_pile(pile: int, target: int) -> str:
    return f"{pile + 1}>{target + 1}"


def to_foundation(pile: int, side: str) -> str:
    return f"{pile + 1}>{side}"


def transfer(suit: str, source: str) -> str:
    return f"{source}{suit}>{OTHER_SIDE[source]}"


FOUNDATION_MOVES = {to_foundation(p, s): ToFoundation(p, s) for p in range(PILES) for s in SIDES}
PILE_MOVES = [[to_pile(pile, target) for target in range(PILES)] for pile in range(PILES)]
TRANSFERS = {transfer(suit, side): Transfer(suit, side) for suit in SUITS for side in SIDES}

MEANINGS: dict[str, ToPile | ToFoundation | Transfer | None] = {
    **FOUNDATION_MOVES,
    **{to_pile(p, target): ToPile(p, target) for p in range(PILES) for target in range(PILES)},
    **TRANSFERS,
    REDEAL_MOVE: None,
}


__all__ = ["format_board", "parse_board", "parse_moves"]

_COPIES = Counter(DEALT_CARDS)
_MISCOUNTS_SHOWN = 6


def parse_board(text: str) -> Piles:
    piles = _as_text("a board", text).strip().split("/")
    if len(piles) != PILES:
        raise BoardError(f"a board has {PILES} piles joined by '/', this one has {len(piles)}")
    board = tuple(_parse_pile(pile, number) for number, pile in enumerate(piles, 1))
    _check_copies(board)
    return board


def format_board(board: Iterable[Iterable[str]]) -> str:
    return "/".join("".join(pile) for pile in board)


def parse_moves(text: str) -> list[str]:
    moves = _as_text("moves", text).upper().split()
    for number, move in enumerate(moves, 1):
        if move not in MEANINGS:
            word = text.split()[number - 1]
            raise MalformedMoveError(
                f"move {number}, {quoted(word)}, is not a move: write 3>12, 3>A, 3>K, "
                f"AS>K, KS>A or R, with piles from 1 to {PILES}"
            )
    return moves


def _as_text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} must be a string, not {type(value).__name__}")
    return value


def _parse_pile(text: str, number: int) -> tuple[str, ...]:
    names = [text[at : at + 2] for at in range(0, len(text), 2)]
    for name in names:
        if name not in RANK_OF:
            raise BoardError(f"pile {number}: {quoted(name)} is not a card")
    if len(names) != PILE_SIZE:
        raise BoardError(f"pile {number} must have {PILE_SIZE} cards, not {len(names)}")
    return tuple(names)


def _check_copies(board: Piles) -> None:
    found = Counter(card for pile in board for card in pile)
    if found == _COPIES:
        return
    first, *others = [*(found - _COPIES), *(_COPIES - found)]
    parts = [f"{first} appears {_times(found[first])}"]
    parts += [f"{card} {_times(found[card])}" for card in others[: _MISCOUNTS_SHOWN - 1]]
    if len(others) >= _MISCOUNTS_SHOWN:
        parts.append("and more")
    raise BoardError(
        ", ".join(parts) + " (the piles hold each ace and king once and every other card twice)"
    )


def _times(count: int) -> str:
    return {0: "never", 1: "once", 2: "twice"}.get(count, f"{count} times")
