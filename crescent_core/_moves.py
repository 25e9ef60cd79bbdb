"""Every move's text, and what it means. Piles count from 0 in code only."""

from typing import NamedTuple

from .cards import PILES, SUITS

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
