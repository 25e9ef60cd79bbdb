"""Cards, and the 96 of them that a deal lays out."""

from typing import NamedTuple

RANKS = "A23456789TJQK"
SUITS = "CDHS"
ACE, KING = 1, 13
PILES, PILE_SIZE = 16, 6
DEALT = PILES * PILE_SIZE


class Card(NamedTuple):
    rank: int
    suit: str

    def __str__(self) -> str:
        return RANKS[self.rank - 1] + self.suit


Board = tuple[tuple[Card, ...], ...]
"""A starting deal: 16 piles, each with its bottom card first."""

# Two decks, less the ace and king of each suit that start the foundations.
DEALT_CARDS = tuple(
    Card(rank, suit)
    for suit in SUITS
    for rank in range(ACE, KING + 1)
    for _ in range(1 if rank in (ACE, KING) else 2)
)


def are_neighbours(card: Card, other: Card) -> bool:
    """Same suit and one rank apart, where ace and king count as one apart."""
    return card.suit == other.suit and abs(card.rank - other.rank) in (1, KING - ACE)
