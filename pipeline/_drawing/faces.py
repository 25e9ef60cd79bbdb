"""What is printed on a card."""

from typing import NamedTuple

from crescent_core._cards import ACE, KING, RANKS, SUITS, Card
from crescent_core._notation import parse_board

STARTING_FOUNDATIONS = [Card(rank, suit) for rank in (ACE, KING) for suit in SUITS]

_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))


class Face(NamedTuple):
    rank: str
    symbol: str
    red: bool


def face_of(card: Card) -> Face:
    return Face(RANKS[card.rank - 1].replace("T", "10"), _SYMBOLS[card.suit], card.suit in "DH")


def pile_faces(board: str) -> list[list[Face]]:
    """The piles, each with its bottom card first."""
    return [[face_of(card) for card in pile] for pile in parse_board(board)]
