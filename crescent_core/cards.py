"""Cards, each a text such as `TS`, and the 96 of them that a deal lays out."""

__all__ = ["DEALT", "PILES", "PILE_SIZE", "RANKS", "SUITS"]

RANKS = "A23456789TJQK"
SUITS = "CDHS"
ACE, KING = 1, 13
PILES, PILE_SIZE = 16, 6
DEALT = PILES * PILE_SIZE

Piles = tuple[tuple[str, ...], ...]
"""Sixteen piles, each with its bottom card first."""

RANK_OF = {name + suit: rank for suit in SUITS for rank, name in enumerate(RANKS, ACE)}

# Two decks, less the ace and king of each suit that start the foundations.
DEALT_CARDS = tuple(
    card for card, rank in RANK_OF.items() for _ in range(1 if rank in (ACE, KING) else 2)
)


def card_of(rank: int, suit: str) -> str:
    return RANKS[rank - 1] + suit


def are_neighbours(card: str, other: str) -> bool:
    """Same suit and one rank apart, where ace and king count as one apart."""
    return card[1] == other[1] and abs(RANK_OF[card] - RANK_OF[other]) in (1, KING - ACE)
