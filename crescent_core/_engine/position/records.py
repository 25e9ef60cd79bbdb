"""A position as one record. A pile is a chain of cards from its top down, of any length."""

import numpy as np

from crescent_core._engine.compiler import Record, inlined, kernel
from crescent_core._engine.dice import scramble
from crescent_core.cards import PILES

from .steps import (
    FACES,
    HOME,
    NO_CARD,
    REDEAL,
    SHARED_FIELDS,
    face_of,
    send_home,
    source_of,
    target_of,
)

POSITION = np.dtype([("beneath", np.uint8, 2 * FACES), *SHARED_FIELDS], align=True)


@inlined
def _card_key(pile: int, index: int, card: int) -> int:
    return scramble(pile << 16 | index << 8 | face_of(card))


@inlined
def take(position: Record, pile: int) -> int:
    card = position.top[pile]
    position.top[pile] = position.beneath[card]
    position.size[pile] -= 1
    position.key ^= _card_key(pile, position.size[pile], card)
    return card


@inlined
def put(position: Record, pile: int, card: int) -> None:
    position.key ^= _card_key(pile, position.size[pile], card)
    position.beneath[card] = position.top[pile]
    position.top[pile] = card
    position.size[pile] += 1


@kernel
def rehash(position: Record) -> None:
    key = scramble(-1 - position.redeals)
    for pile in range(PILES):
        card = position.top[pile]
        for index in range(position.size[pile] - 1, -1, -1):
            key ^= _card_key(pile, index, card)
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
    key = position.key ^ _card_key(pile, position.size[pile] - 1, card)
    if target != HOME:
        key ^= _card_key(target, position.size[target], card)
    return key
