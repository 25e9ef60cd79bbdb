"""Seeded deals and their ids. Nothing here may ever change: published packs depend on it."""

import hashlib

from .cards import DEALT, DEALT_CARDS, PILE_SIZE
from .dealer import MAX_SEED, shipped_dealer
from .errors import require_whole_number
from .notation import format_board
from .rules import DEFAULT_REDEALS

__all__ = ["MAX_SEED", "deal", "deal_id"]

# 96! is below 2**499, so 640 bits leave every order equally likely to within 2**-141.
_SHUFFLE_BYTES = 80


def deal(
    seed: int, number: int = 1, *, difficulty: float | None = None, redeals: int = DEFAULT_REDEALS
) -> str:
    """The board of deal `number`, counted from 1, in the stream of `seed`.

    With a `difficulty`, from 10 to 99.5, it is aimed at that, for a game of so many `redeals`.
    """
    if difficulty is not None:
        return shipped_dealer(redeals).deal(seed, number, difficulty)
    require_whole_number("seed", seed, 0, MAX_SEED)
    require_whole_number("number", number, 1, MAX_SEED)
    digest = hashlib.shake_256(f"crescent:{seed}:{number}".encode()).digest(_SHUFFLE_BYTES)
    draws = int.from_bytes(digest, "big")
    cards = list(DEALT_CARDS)
    for last in range(DEALT - 1, 0, -1):
        draws, chosen = divmod(draws, last + 1)
        cards[last], cards[chosen] = cards[chosen], cards[last]
    return format_board(cards[at : at + PILE_SIZE] for at in range(0, DEALT, PILE_SIZE))


def deal_id(board: str) -> str:
    """The letter d, then 80 bits of the SHA-256 of the board in strict notation."""
    return "d" + hashlib.sha256(board.encode()).hexdigest()[:20]
