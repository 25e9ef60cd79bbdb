"""A position as a player sees it: what shows, and where every card lies.

The solver's positions are small, because it keeps millions. A player keeps a few hundred and asks
where the wanted cards are at every step, so this one trades bytes for quick answers. Faces, cards
and steps are numbered as in the solver's.
"""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from crescent_core.cards import PILES

from ..compiler import Array, Record, inlined, kernel, lowest_bit
from ..position.steps import (
    FACES,
    HOME,
    NEIGHBOUR_FACES,
    NO_CARD,
    face_of,
    faces_that_fit_home,
    make_step,
    send_home,
    source_of,
    suit_of,
    target_of,
    with_a_neighbour,
)

State = TypeVar("State")

GONE = HOME
"""The pile of a card that is home, or was never dealt. It counts as taller than any other."""

VIEW = np.dtype(
    [
        ("beneath", np.uint8, 2 * FACES),
        ("pile", np.uint8, 2 * FACES),
        ("height", np.uint8, 2 * FACES),
        ("showing", np.uint16, FACES),  # by face, the piles that have it on top, as bits
        ("faces", np.int64),  # those on top of a pile, as bits
        ("wanted", np.int64),  # those that fit home, as bits
        ("top", np.uint8, PILES + 1),  # with a place for `HOME`, which shows no card
        ("size", np.uint8, PILES + 1),
        ("up", np.uint8, 4),
        ("down", np.uint8, 4),
        ("steps", np.uint16),  # played so far in the game
        ("left", np.uint8),
        ("redeals", np.uint8),
        ("transfers", np.uint8),
        ("played_suits", np.uint8),
    ],
    align=True,
)


@inlined
def _piles_showing(view: Record, face: int) -> int:
    return view.showing[face] & (1 << PILES) - 1


@inlined
def _show(view: Record, pile: int, card: int) -> None:
    face, covered = face_of(card), face_of(view.top[pile])
    others = view.showing[covered] & ~(1 << pile)
    view.showing[covered] = others
    view.showing[face] |= 1 << pile
    view.faces = view.faces & ~((others == 0) << covered) | 1 << face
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
    view.steps += 1
    view.size[source] -= 1
    _show(view, source, view.beneath[card])
    if target == HOME:
        send_home(view, card)
        view.pile[card], view.height[card] = GONE, 0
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
    view.steps += 1


@inlined
def for_each_step(
    view: Record, home: bool, visit: Callable[..., State], room: Record, state: State
) -> State:
    """Take the steps home, or else those to piles: `state = visit(room, view, step, state)`."""
    faces = view.faces & view.wanted if home else with_a_neighbour(view.faces)
    while faces:
        face = lowest_bit(faces)
        faces &= faces - 1
        sources = _piles_showing(view, face)
        targets = _piles_showing(view, NEIGHBOUR_FACES[face, 0])
        targets |= _piles_showing(view, NEIGHBOUR_FACES[face, 1])
        while sources:
            source, left = lowest_bit(sources) & PILES - 1, targets
            sources &= sources - 1
            if home:
                state = visit(room, view, make_step(source, HOME), state)
            elif view.size[source] > 1:
                while left:
                    step = make_step(source, lowest_bit(left) & PILES - 1)
                    state = visit(room, view, step, state)
                    left &= left - 1
    return state


@kernel
def look_at(view: Record, position: Record, scratch: Array) -> None:
    """Fill an empty view from one of the solver's positions."""
    view.size[GONE] = 255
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
