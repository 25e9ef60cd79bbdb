"""Piles that many positions share. Each is a face on top of another pile, and never changes.

A search meets the same few thousand piles again and again, so what is worked out for one, such as
the pile that a redeal makes of it, serves every position that holds it.
"""

from typing import NamedTuple

import numpy as np

from crescent_core._engine.compiler import Array, inlined
from crescent_core._engine.containers import slots_for
from crescent_core._engine.dice import scramble
from crescent_core.cards import DEALT

from .steps import NEIGHBOURS

EMPTY = 0

_PILE = np.dtype(
    [
        ("key", np.int64),  # hash of its faces
        ("below", np.uint32),
        ("redealt", np.uint32),  # `EMPTY` until it is asked for
        ("suits", np.uint32),  # a byte for each suit, all ones if the pile holds it
        ("face", np.uint8),
        ("size", np.uint8),
        ("kinship", np.uint8),  # with the card beneath: 1 for the same suit, 2 for a neighbour
        ("padding", np.uint8, 9),  # to 32 bytes
    ],
    align=True,
)


class Shelf(NamedTuple):
    piles: Array
    count: Array
    recent: Array  # piles by their keys; one that is pushed out is just made again
    faces: Array


def new_shelf(room: int) -> Shelf:
    recent = np.empty(slots_for(room // 16), np.uint32)
    return Shelf(np.empty(room, _PILE), np.zeros(1, np.int64), recent, np.empty(DEALT, np.uint8))


@inlined
def clear_shelf(shelf: Shelf) -> None:
    empty = shelf.piles[EMPTY]
    empty.key = empty.below = empty.redealt = empty.suits = empty.face = empty.size = 0
    shelf.count[0] = 1
    for slot in range(len(shelf.recent)):
        shelf.recent[slot] = EMPTY


@inlined
def stacked(shelf: Shelf, below: int, face: int) -> int:
    """The pile that has this face on top of `below`."""
    under = shelf.piles[below]
    key = scramble(under.key + face)
    slot = key & (len(shelf.recent) - 1)
    if shelf.piles[shelf.recent[slot]].key != key:
        shelf.recent[slot] = shelf.count[0]
        pile = shelf.piles[shelf.count[0]]
        shelf.count[0] += 1
        pile.key, pile.below, pile.redealt = key, below, EMPTY
        pile.suits = under.suits | 255 << (face >> 4) * 8
        pile.face, pile.size = face, under.size + 1
        same_suit = (below != EMPTY) & (face >> 4 == under.face >> 4)
        pile.kinship = same_suit + (NEIGHBOURS[face] >> under.face & 1)
    return shelf.recent[slot]


@inlined
def redealt(shelf: Shelf, pile: int) -> int:
    """The pile with its bottom card moved to the top."""
    if (shelf.piles[pile].redealt == EMPTY) & (pile != EMPTY):
        size, rest, result = shelf.piles[pile].size, pile, EMPTY
        for depth in range(size):
            shelf.faces[depth + 1 if depth + 1 < size else 0] = shelf.piles[rest].face
            rest = shelf.piles[rest].below
        for depth in range(size - 1, -1, -1):
            result = stacked(shelf, result, shelf.faces[depth])
        shelf.piles[pile].redealt = result
    return shelf.piles[pile].redealt
