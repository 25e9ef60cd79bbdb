"""A sound test for positions that cannot be won. The argument is in docs/solver.md.

It plays a looser game in which a face, once shown, stays available for ever. If even that game
leaves a card buried, the real one is lost.
"""

import numpy as np

from crescent_core.cards import PILES

from ..compiler import Array, Record, inlined, kernel
from ..position.steps import FACES, NEIGHBOURS, NO_CARD

_FACE_OF_CARD = (np.arange(2 * FACES) // 2).astype(np.uint8)


def new_scratch() -> Array:
    return np.empty(PILES, np.int32)


@inlined
def _may_go_home(position: Record, face: int, shown: int) -> bool:
    """Whether every rank that must go home before this card has been shown."""
    suit, rank = face >> 4, face & 15
    up, down = position.up[suit], position.down[suit]
    hidden = ~(shown >> suit * 16)
    if up < down and not hidden & _ranks_between(up, down):
        return True
    from_ace = rank > up and not hidden & _ranks_between(up, rank)
    return from_ace or (rank < down and not hidden & _ranks_between(rank, down))


@inlined
def _ranks_between(low: int, high: int) -> int:
    return (1 << high) - (2 << low)


@kernel
def is_dead(position: Record, uppermost: Array) -> bool:
    return has_buried_card(position, position.top, position.beneath, _FACE_OF_CARD, uppermost)


@inlined
def has_buried_card(
    position: Record, tops: Array, beneath: Array, faces: Array, uppermost: Array
) -> bool:
    """For a position or a layout, whose `tops` lead into `beneath` and `faces`.

    `uppermost` is scratch space: each pile's highest card that has not yet been lifted off.
    """
    shown = 0
    for pile in range(PILES):
        card = uppermost[pile] = tops[pile]
        shown |= 1 << faces[card]
        for index in range(position.size[pile] - 1, -1, -1):
            if index < position.redeals:
                shown |= 1 << faces[card]
            card = beneath[card]
    while True:
        before, stuck = shown, False
        for pile in range(PILES):
            card = uppermost[pile]
            while card != NO_CARD and (
                NEIGHBOURS[faces[card]] & shown or _may_go_home(position, faces[card], shown)
            ):
                card = beneath[card]
                shown |= 1 << faces[card]
            uppermost[pile] = card
            stuck |= card != NO_CARD
        if not stuck or shown == before:
            return stuck
