"""Twins: boards that differ only in the order of piles, the names of suits and mirrored ranks."""

import hashlib
from dataclasses import replace
from functools import lru_cache
from itertools import permutations

from .cards import PILES, RANKS, SUITS
from .rules import Position

__all__ = ["puzzle_id", "random_twin"]

_RENAMINGS = [
    str.maketrans(RANKS + SUITS, ranks + "".join(suits))
    for ranks in (RANKS, RANKS[::-1])
    for suits in permutations(SUITS)
]


def puzzle_id(start: Position) -> str:
    """The letter p, then 80 bits of the SHA-256 of the twin whose board sorts first."""
    return "p" + hashlib.sha256(first_twin(start)[0].board.encode()).hexdigest()[:20]


def random_twin(start: Position, seed: int) -> Position:
    """One of the deal's twins, fixed by the puzzle and the seed."""
    first = first_twin(start)[0]
    board = first.board
    digest = hashlib.shake_256(f"{board}:{seed}".encode()).digest(4 * (PILES + 1))
    *places, renaming = (int.from_bytes(digest[at : at + 4]) for at in range(0, len(digest), 4))
    piles = board.translate(_RENAMINGS[renaming % len(_RENAMINGS)]).split("/")
    return _with_piles(first, [pile for _, pile in sorted(zip(places, piles, strict=True))])


@lru_cache(maxsize=1)
def first_twin(start: Position) -> tuple[Position, list[int]]:
    """The twin that stands for them all, and for each of its piles that pile's place in `start`."""
    board = start.board
    piles = min((board.translate(renaming).split("/") for renaming in _RENAMINGS), key=sorted)
    return _with_piles(start, sorted(piles)), sorted(range(PILES), key=piles.__getitem__)


def _with_piles(start: Position, piles: list[str]) -> Position:
    cards = (tuple(map(str.__add__, pile[::2], pile[1::2])) for pile in piles)
    return replace(start, piles=tuple(cards))
