"""A layout is a position whose piles lie on a shelf, which makes it quick to judge and to redeal.

A pile on the shelf is a face on top of another pile, and never changes. A search meets the same few
thousand again and again, so what is worked out for one serves every layout that holds it.
A layout's key ignores the order of the piles, so searches meet the same puzzle only once.
"""

from typing import NamedTuple

import numpy as np

from crescent_core.cards import DEALT, PILES

from ..compiler import Array, Record, inlined
from ..containers import clear, slots_for
from ..dice import scramble, wrap
from .steps import (
    HOME,
    MAX_STEPS,
    NEIGHBOURS,
    REDEAL,
    SHARED_FIELDS,
    face_of,
    send_home,
    source_of,
    target_of,
)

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
    clear(shelf.recent)


@inlined
def stacked(shelf: Shelf, below: int, face: int) -> int:
    """The pile that has this face on top of `below`."""
    under = shelf.piles[below]
    key = scramble(wrap(under.key, face, 1))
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


LAYOUT = np.dtype(
    [
        ("piles", np.uint32, PILES),  # their numbers on the shelf
        *SHARED_FIELDS,
        ("tops", np.uint32),  # a byte for each suit: `up * 16 + down`
    ],
    align=True,
)

MAX_NEW_PILES = 2 * (DEALT + MAX_STEPS)
"""What reaching a layout and trying all its steps may add to the shelf."""


@inlined
def _note_tops(layout: Record, suit: int) -> None:
    tops = layout.up[suit] * 16 + layout.down[suit]
    layout.tops = layout.tops & ~(255 << suit * 8) | tops << suit * 8


@inlined
def _set_pile(layout: Record, shelf: Shelf, pile: int, number: int) -> None:
    layout.piles[pile] = number
    layout.top[pile], layout.size[pile] = 2 * shelf.piles[number].face, shelf.piles[number].size


@inlined
def _rehash(layout: Record, shelf: Shelf) -> None:
    key = scramble(-1 - layout.redeals)
    for pile in range(PILES):
        key = wrap(key, shelf.piles[layout.piles[pile]].key, 1)
    layout.key = key


@inlined
def lay_out(layout: Record, shelf: Shelf, position: Record) -> None:
    """Clear the shelf, and make the layout that of the position."""
    clear_shelf(shelf)
    for pile in range(PILES):
        card, top = position.top[pile], EMPTY
        for depth in range(position.size[pile]):
            shelf.faces[depth], card = face_of(card), position.beneath[card]
        for depth in range(position.size[pile] - 1, -1, -1):
            top = stacked(shelf, top, shelf.faces[depth])
        _set_pile(layout, shelf, pile, top)
    for suit in range(4):
        layout.up[suit], layout.down[suit] = position.up[suit], position.down[suit]
        _note_tops(layout, suit)
    layout.redeals, layout.left = position.redeals, position.left
    layout.transfers = layout.played_suits = layout.step = layout.parent = layout.depth = 0
    _rehash(layout, shelf)


@inlined
def _replace(layout: Record, shelf: Shelf, pile: int, top: int) -> None:
    without = wrap(layout.key, shelf.piles[layout.piles[pile]].key, -1)
    layout.key = wrap(without, shelf.piles[top].key, 1)
    _set_pile(layout, shelf, pile, top)


@inlined
def grow(layouts: Array, shelf: Shelf, parent: int, step: int, child: int) -> Record:
    """Write at `child` the layout one step on from `parent`, with its way back."""
    layouts[child] = layouts[parent]
    layout, source, target = layouts[child], source_of(step) & 15, target_of(step)
    layout.parent, layout.step = parent, step
    layout.depth += 1
    if target == REDEAL:
        for pile in range(PILES):
            _set_pile(layout, shelf, pile, redealt(shelf, layout.piles[pile]))
        layout.redeals -= 1
        _rehash(layout, shelf)
        return layout
    taken = shelf.piles[layout.piles[source]]
    _replace(layout, shelf, source, taken.below)
    if target == HOME:
        send_home(layout, taken.face * 2)
        _note_tops(layout, taken.face >> 4)
    else:
        target &= 15
        _replace(layout, shelf, target, stacked(shelf, layout.piles[target], taken.face))
    return layout
