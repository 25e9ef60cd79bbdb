"""A position as a player sees it: what shows, and where every card lies.

The solver's positions are small, because it keeps millions. A player keeps a few hundred and asks
where the wanted cards are at every step, so this one trades bytes for quick answers. Faces, cards
and steps are numbered as in the solver's.
"""

import numpy as np

from crescent_core.cards import ACE, KING, PILES

from ..compiler import Array, Record, inlined, kernel, lowest_bit
from ..position.steps import (
    FACES,
    HOME,
    NEIGHBOURS,
    NO_CARD,
    face_of,
    faces_that_fit_home,
    make_step,
    send_home,
    source_of,
    suit_of,
    target_of,
)

GONE = 127
"""The pile of a card that is home, or was never dealt."""

VIEW = np.dtype(
    [
        ("beneath", np.uint8, 2 * FACES),
        ("pile", np.uint8, 2 * FACES),
        ("height", np.int8, 2 * FACES),
        ("showing", np.int16, FACES),  # by face, the piles that have it on top, as bits
        ("top", np.uint8, PILES),
        ("size", np.int8, PILES),
        ("up", np.uint8, 4),
        ("down", np.uint8, 4),
        ("faces", np.int64),  # those on top of a pile, as bits
        ("wanted", np.int64),  # those that fit home, as bits
        ("left", np.int8),
        ("redeals", np.int8),
        ("transfers", np.uint8),
        ("played_suits", np.uint8),
    ],
    align=True,
)

_ACES = sum(1 << suit * 16 + ACE for suit in range(4))
_KINGS = _ACES << KING - ACE


@inlined
def _piles_showing(view: Record, face: int) -> int:
    return view.showing[face] & (1 << PILES) - 1


@inlined
def _show(view: Record, pile: int, card: int) -> None:
    face, covered = face_of(card), face_of(view.top[pile])
    view.showing[covered] &= ~(1 << pile)
    view.showing[face] |= 1 << pile
    view.faces = view.faces & ~((0 if view.showing[covered] else 1) << covered) | 1 << face
    view.top[pile] = card


@inlined
def _put(view: Record, pile: int, card: int) -> None:
    view.beneath[card], view.pile[card], view.height[card] = view.top[pile], pile, view.size[pile]
    view.size[pile] += 1
    _show(view, pile, card)


@inlined
def _note_wanted(view: Record, suit: int) -> None:
    view.wanted = view.wanted & ~(0xFFFF << suit * 16) | faces_that_fit_home(view, suit)


@inlined
def move_card(view: Record, step: int) -> None:
    source, target = source_of(step), target_of(step)
    card = view.top[source]
    view.size[source] -= 1
    _show(view, source, view.beneath[card])
    if target == HOME:
        send_home(view, card)
        view.pile[card] = GONE
        _note_wanted(view, suit_of(card))
    else:
        _put(view, target, card)


@kernel
def redeal(view: Record) -> None:
    for pile in range(PILES):
        if view.size[pile] > 1:
            second = view.top[pile]
            for _ in range(view.size[pile] - 2):
                view.height[second] -= 1
                second = view.beneath[second]
            bottom = view.beneath[second]
            view.height[second], view.beneath[second] = 0, NO_CARD
            view.size[pile] -= 1
            _put(view, pile, bottom)
    view.redeals -= 1


@inlined
def list_steps(view: Record, steps: Array, start: int, faces: int, home: bool) -> int:
    """Add from `start` on the steps of these faces, either home or to piles. Returns the end."""
    while faces:
        face = lowest_bit(faces)
        faces &= faces - 1
        sources, targets = _piles_showing(view, face), 1 << HOME
        if not home:
            near = NEIGHBOURS[face]
            targets = _piles_showing(view, lowest_bit(near))
            targets |= _piles_showing(view, lowest_bit(near & near - 1))
        while sources:
            source, left = lowest_bit(sources), targets
            sources &= sources - 1
            while left and (home or view.size[source] > 1):
                steps[start] = make_step(source, lowest_bit(left))
                start += 1
                left &= left - 1
    return start


@inlined
def movable_faces(view: Record) -> int:
    """Those that show, and have a neighbour that shows."""
    faces, wrap = view.faces & ~1, KING - ACE
    return faces & (faces << 1 | faces >> 1 | (faces & _ACES) << wrap | (faces & _KINGS) >> wrap)


@kernel
def look_at(view: Record, position: Record, scratch: Array) -> None:
    """Fill an empty view from one of the solver's positions."""
    for card in range(2 * FACES):
        view.pile[card] = GONE
    for pile in range(PILES):
        card = position.top[pile]
        for height in range(position.size[pile] - 1, -1, -1):
            scratch[height], card = card, position.beneath[card]
        for height in range(position.size[pile]):
            _put(view, pile, scratch[height])
    for suit in range(4):
        view.up[suit], view.down[suit] = position.up[suit], position.down[suit]
        _note_wanted(view, suit)
    view.left, view.redeals = position.left, position.redeals
