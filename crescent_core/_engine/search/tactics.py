"""How a hunt orders its layouts, beyond the network's opinion of them."""

from typing import NamedTuple

import numpy as np

from crescent_core._engine.compiler import Array, Record, inlined
from crescent_core._engine.dice import reduce_below, scramble
from crescent_core._engine.position.steps import REDEAL
from crescent_core._engine.position.tree import NO_LIMIT
from crescent_core.cards import DEALT, PILES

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
        + reduce_below(scramble(layout.key + tactics.salt), tactics.noise)
    )


@inlined
def tries_redeal(layout: Record, homeward: int, fewest_left: int, tactics: Tactics) -> bool:
    """A redeal is the dearest step to judge, and seldom right while several cards can go home."""
    if tactics.slack == ANY_REDEAL:
        return layout.redeals > 0
    return layout.redeals > 0 and homeward < 2 and layout.left <= fewest_left + tactics.slack
