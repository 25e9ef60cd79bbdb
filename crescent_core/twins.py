"""Twins: boards that differ only in the order of piles, the names of suits and mirrored ranks."""

import hashlib
from dataclasses import replace
from functools import lru_cache
from itertools import permutations

from .cards import PILES, RANKS, SUITS
from .rules import Position

__all__ = ["puzzle_id"]

_RENAMINGS = [
    str.maketrans(RANKS + SUITS, ranks + "".join(suits))
    for ranks in (RANKS, RANKS[::-1])
    for suits in permutations(SUITS)
]


def puzzle_id(start: Position) -> str:
    """The letter p, then 80 bits of the SHA-256 of the twin whose board sorts first."""
    return "p" + hashlib.sha256(first_twin(start)[0].board.encode()).hexdigest()[:20]


@lru_cache(maxsize=1)
def first_twin(start: Position) -> tuple[Position, list[int]]:
    """The twin that stands for them all, and for each of its piles that pile's place in `start`."""
    board = start.board
    piles = min((board.translate(renaming).split("/") for renaming in _RENAMINGS), key=sorted)
    cards = (tuple(map(str.__add__, pile[::2], pile[1::2])) for pile in sorted(piles))
    return replace(start, piles=tuple(cards)), sorted(range(PILES), key=piles.__getitem__)
