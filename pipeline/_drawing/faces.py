"""What is printed on a card."""

from typing import NamedTuple

from crescent_core.cards import SUITS
from crescent_core.notation import parse_board

STARTING_FOUNDATIONS = [rank + suit for rank in "AK" for suit in SUITS]

_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))


class Face(NamedTuple):
    rank: str
    symbol: str
    red: bool


def face_of(card: str) -> Face:
    return Face(card[0].replace("T", "10"), _SYMBOLS[card[1]], card[1] in "DH")


def pile_faces(board: str) -> list[list[Face]]:
    """The piles, each with its bottom card first."""
    return [[face_of(card) for card in pile] for pile in parse_board(board)]
