"""How a hunt orders its layouts beyond the network's opinion, and the series of hunts to try.

A fresh start with other tactics often wins at once where one long search would stay stuck.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from crescent_core.cards import DEALT, PILES

from ..compiler import Array, Record, inlined
from ..dice import reduce_below, scramble, wrap
from ..position.records import NO_LIMIT
from ..position.steps import REDEAL

ANY_REDEAL = DEALT
"""The slack with which a hunt tries every redeal."""

_LOG2 = np.round(64 * np.log2(np.arange(1, 2**12 + 1))).astype(np.int16)


class Tactics(NamedTuple):
    """Costs are in the network's units."""

    move: int  # for each move so far
    card: int  # for each card left
    heap: int  # for each 16 of the piles' squared sizes
    plateau: int  # for each doubling of the layouts seen with the same foundations and round
    entry_plateau: int  # the same, for the layout that a redeal leads to
    turn: int  # layouts that a round expands before the next round's turn
    slack: int  # no redeal with more cards left than this above the round's fewest
    noise: int = 0  # the most that is added at random
    salt: int = 0
    max_moves: int = NO_LIMIT  # longer wins are not looked for


@inlined
def _plateau_size(plateaus: Array, layout: Record) -> int:
    """Count the layout among those like it; most pile moves only wander over a plateau."""
    slot = scramble(layout.tops | layout.redeals << 32) & (len(plateaus) - 1)
    plateaus[slot] = min(plateaus[slot] + 1, len(_LOG2) - 1)
    return _LOG2[plateaus[slot]]


@inlined
def cost_of(layout: Record, plateaus: Array, tactics: Tactics) -> int:
    squares = 0
    for pile in range(PILES):
        squares += layout.size[pile] * layout.size[pile]
    plateau = tactics.entry_plateau if layout.step == REDEAL else tactics.plateau
    return (
        tactics.move * (layout.depth + layout.transfers)
        + tactics.card * layout.left
        + (tactics.heap * squares >> 4)
        + (plateau * _plateau_size(plateaus, layout) >> 6)
        + reduce_below(scramble(wrap(layout.key, tactics.salt, 1)), tactics.noise)
    )


@inlined
def tries_redeal(layout: Record, homeward: int, fewest_left: int, tactics: Tactics) -> bool:
    """A redeal is the dearest step to judge, and seldom right while several cards can go home."""
    if tactics.slack == ANY_REDEAL:
        return layout.redeals > 0
    return layout.redeals > 0 and homeward < 2 and layout.left <= fewest_left + tactics.slack


Hunts = Iterator[tuple[int, Tactics]]

_MAX_ROOM = 3_200_000

# Wins most deals, and pays dearly for each move so that its solutions are short.
_THRIFTY = Tactics(move=99, card=156, heap=131, plateau=39, entry_plateau=20, turn=38, slack=12)
_THRIFTY_ROOM = 10_000

# The hardest deals fall to luck, so these are noisy and their room grows slowly.
_DOGGED = (
    # move, card, heap, plateau, entry_plateau, turn, slack, noise
    Tactics(25, 55, 65, 44, 22, 70, 10, 40),
    Tactics(0, 20, 25, 10, 10, 100, ANY_REDEAL, 60),
    Tactics(0, 20, 25, 60, 60, 100, ANY_REDEAL, 300),
    Tactics(0, 10, 10, 12, 12, 150, ANY_REDEAL, 150),
    Tactics(0, 10, 10, 30, 30, 100, ANY_REDEAL, 600),
    Tactics(0, 5, 5, 12, 12, 100, ANY_REDEAL, 250),
)
_DOGGED_ROOM = 12_000
_DOGGED_GROWTH_PERCENT = 15

# With one redeal or none, a win lies far along a round, past many plateaus.
_ROVING = (
    Tactics(0, 20, 25, 50, 50, 500, 10, 20),
    Tactics(0, 40, 50, 200, 200, 200, 10, 150),
    Tactics(0, 20, 25, 100, 50, 200, ANY_REDEAL, 50),
    Tactics(0, 100, 150, 200, 100, 300, 10, 50),
    Tactics(0, 20, 25, 15, 15, 100, ANY_REDEAL, 100),
)
_ROVING_ROOM = 20_000
_ROVING_GROWTH_PERCENT = 50

# A card home earns back little more than its move, so only wasted moves set lines apart.
_FRUGAL = (
    Tactics(200, 230, 60, 80, 40, 150, 10, 40),
    Tactics(130, 130, 40, 40, 20, 200, 10, 20),
    Tactics(150, 160, 30, 40, 20, 300, 10, 30),
    Tactics(200, 200, 40, 60, 30, 200, 10, 40),
)
_FRUGAL_ROOM = 30_000
_FRUGAL_GROWTH_PERCENT = 100


def hunts_for_a_win(redeals: int) -> Hunts:
    yield _THRIFTY_ROOM, _THRIFTY
    if redeals > 1:
        yield from _passes(_DOGGED, _DOGGED_ROOM, _DOGGED_GROWTH_PERCENT)
    else:
        yield from _passes(_ROVING, _ROVING_ROOM, _ROVING_GROWTH_PERCENT)


def hunts_for_fewer_moves() -> Hunts:
    return _passes(_FRUGAL, _FRUGAL_ROOM, _FRUGAL_GROWTH_PERCENT)


def _passes(mixes: Sequence[Tactics], room: int, growth_percent: int) -> Hunts:
    """Without end. The room grows with each pass over the list."""
    salts = count()
    while True:
        for tactics in mixes:
            yield room, tactics._replace(salt=next(salts))
        room = min(room + room * growth_percent // 100, _MAX_ROOM)
