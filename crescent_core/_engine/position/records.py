"""A position as one record, and a search's records, each with its way back to the start.

A pile is a chain of cards from its top down, of any length.
"""

import numpy as np

from crescent_core.cards import PILES

from ..compiler import Array, Record, inlined, kernel
from ..dice import scramble
from .steps import (
    FACES,
    HOME,
    NO_CARD,
    REDEAL,
    SHARED_FIELDS,
    face_of,
    new_steps,
    send_home,
    source_of,
    target_of,
)

POSITION = np.dtype([("beneath", np.uint8, 2 * FACES), *SHARED_FIELDS], align=True)


@inlined
def card_key(pile: int, index: int, card: int) -> int:
    return scramble(pile << 16 | (index & 255) << 8 | face_of(card))


@inlined
def take(position: Record, pile: int) -> int:
    card = position.top[pile]
    position.top[pile] = position.beneath[card]
    position.size[pile] -= 1
    position.key ^= card_key(pile, position.size[pile], card)
    return card


@inlined
def put(position: Record, pile: int, card: int) -> None:
    position.key ^= card_key(pile, position.size[pile], card)
    position.beneath[card] = position.top[pile]
    position.top[pile] = card
    position.size[pile] += 1


@kernel
def rehash(position: Record) -> None:
    key = scramble(-1 - position.redeals)
    for pile in range(PILES):
        card = position.top[pile]
        for index in range(position.size[pile] - 1, -1, -1):
            key ^= card_key(pile, index, card)
            card = position.beneath[card]
    position.key = key


@inlined
def _redeal(position: Record) -> None:
    for pile in range(PILES):
        if position.size[pile] > 1:
            second = position.top[pile]
            for _ in range(position.size[pile] - 2):
                second = position.beneath[second]
            bottom = position.beneath[second]
            position.beneath[second] = NO_CARD
            position.beneath[bottom] = position.top[pile]
            position.top[pile] = bottom
    position.redeals -= 1
    rehash(position)


@kernel
def play(position: Record, step: int) -> None:
    target = target_of(step)
    if target == REDEAL:
        _redeal(position)
    elif target == HOME:
        send_home(position, take(position, source_of(step)))
    else:
        put(position, target, take(position, source_of(step)))


@inlined
def key_after(position: Record, step: int) -> int:
    """The key that a step other than a redeal leads to, without playing it."""
    pile, target = source_of(step), target_of(step)
    card = position.top[pile]
    key = position.key ^ card_key(pile, position.size[pile] - 1, card)
    if target != HOME:
        key ^= card_key(target, position.size[target], card)
    return key


PROGRESS = np.dtype([("nodes", np.int64), ("expanded", np.int64), ("won", np.int64)])
"""How far a search is. `won` is the index of a won position, or -1."""

NO_LIMIT = 2**30
"""More moves than any line has."""


@inlined
def branch(positions: Array, parent: int, step: int, child: int) -> Record:
    """Write at `child` the position one step on from `parent`, with its way back."""
    positions[child] = positions[parent]
    position = positions[child]
    play(position, step)
    position.parent, position.step = parent, step
    position.depth += 1
    return position


@kernel
def trace_steps(positions: Array, index: int, steps: Array) -> None:
    """Fill `steps` with the way from the search's start to `positions[index]`."""
    for depth in range(positions[index].depth - 1, -1, -1):
        steps[depth] = positions[index].step
        index = positions[index].parent


def steps_to(positions: Array, index: int) -> Array:
    steps = new_steps(positions[index]["depth"])
    trace_steps(positions, index, steps)
    return steps
