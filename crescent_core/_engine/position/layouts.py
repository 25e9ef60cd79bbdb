"""A layout is a position whose piles lie on a shelf, which makes it quick to judge and to redeal.

Its key ignores the order of the piles, so searches meet the same puzzle only once.
"""

import numpy as np

from crescent_core._engine.compiler import Array, Record, inlined
from crescent_core._engine.dice import scramble
from crescent_core.cards import DEALT, PILES

from .piles import EMPTY, Shelf, clear_shelf, redealt, stacked
from .steps import (
    HOME,
    MAX_STEPS,
    REDEAL,
    SHARED_FIELDS,
    face_of,
    send_home,
    source_of,
    target_of,
)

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
        key += shelf.piles[layout.piles[pile]].key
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
    layout.key += shelf.piles[top].key - shelf.piles[layout.piles[pile]].key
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
