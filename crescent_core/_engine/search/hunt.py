"""The search for a win: best first by the network, with one queue for each round, served in turn.

It never moves a pile's last card to another pile and it trusts hashes, so running out of
positions proves nothing. A waiting position is one queue entry: its cost, its parent and a step.
"""

from typing import Any, NamedTuple

import numpy as np

from crescent_core._engine.compiler import Array, Record, inlined, kernel
from crescent_core._engine.containers import add_if_new, clear, pop, push, slots_for
from crescent_core._engine.dice import reduce_below, scramble
from crescent_core._engine.network.evaluation import (
    Weights,
    Workspace,
    evaluate_child,
    new_workspace,
    remember,
)
from crescent_core._engine.position.steps import (
    MAX_STEPS,
    POSITION,
    REDEAL,
    STEP_BITS,
    foundations_meet,
    key_after,
    list_card_steps,
    new_steps,
)
from crescent_core._engine.position.tree import PROGRESS, branch
from crescent_core.cards import PILES

from .dead_ends import is_dead, new_scratch

_PARENT_BITS = 26
_COST_SHIFT = _PARENT_BITS + STEP_BITS
_PLATEAU_SLOTS = 1 << 16
_CARD_COST, _EMPTY_PILE_COST = 12, 8
_LOG2 = np.round(64 * np.log2(np.arange(1, 2**16 + 1))).astype(np.int16)


class Tactics(NamedTuple):
    """How one attempt orders its positions. Costs are in the network's units."""

    plateau: int  # for each doubling of the positions seen with the same foundations and round
    entry_plateau: int  # the same, for the position that a redeal leads to
    greed: int  # for each 16 of the piles' cost, which falls steadily as a round goes well
    turn: int  # positions that a round expands before the next round's turn
    move_cost: int = 0  # for each move so far
    noise: int = 0  # the most that is added at random
    salt: int = 0


class Hunt(NamedTuple):
    progress: Array
    turn: Array  # whose it is, as redeals left, and the positions that it has taken
    positions: Array  # those expanded, then one spare
    queues: Array  # by redeals left
    seen: Array
    plateaus: Array
    steps: Array
    scratch: Array
    workspace: Workspace


def new_hunt(nodes: int, redeals: int) -> Hunt:
    """Room for a search of that many nodes. Only the pages that it reaches take up memory."""
    room = nodes + MAX_STEPS + 2
    return Hunt(
        np.zeros(1, PROGRESS),
        np.zeros(2, np.int64),
        np.empty(room, POSITION),
        np.empty((redeals + 1, room), np.int64),
        np.empty(slots_for(room), np.int64),
        np.empty(min(slots_for(room), _PLATEAU_SLOTS), np.uint16),
        new_steps(),
        new_scratch(),
        new_workspace(),
    )


@inlined
def _plateau_size(hunt: Hunt, position: Record) -> int:
    """Count the position among those like it; most pile moves only wander over a plateau."""
    kind: Any = np.int64(position.redeals)  # signed, or Numba would mix it into a float
    for suit in range(4):
        tops = position.up[suit] * 16 + position.down[suit]
        kind = kind << 8 | (0 if foundations_meet(position, suit) else tops)
    slot = scramble(kind) & (len(hunt.plateaus) - 1)
    hunt.plateaus[slot] = min(hunt.plateaus[slot] + 1, len(_LOG2) - 1)
    return _LOG2[hunt.plateaus[slot]]


@inlined
def _cost_of_piles(position: Record) -> int:
    cost = 0
    for pile in range(PILES):
        size = position.size[pile]
        cost += size * (size + _CARD_COST) if size else _EMPTY_PILE_COST
    return cost


@inlined
def _enqueue(hunt: Hunt, position: Record, weights: Weights, tactics: Tactics) -> None:
    plateau = tactics.entry_plateau if position.step == REDEAL else tactics.plateau
    cost = (
        (plateau * _plateau_size(hunt, position) >> 6)
        + tactics.move_cost * (position.depth + position.transfers)
        + (tactics.greed * _cost_of_piles(position) >> 4)
        + reduce_below(scramble(position.key + tactics.salt), tactics.noise)
        - evaluate_child(hunt.positions[position.parent], position, weights, hunt.workspace)
    )
    entry = cost << _COST_SHIFT | position.parent << STEP_BITS | position.step
    push(hunt.queues[position.redeals], entry)
    hunt.progress[0].nodes += 1


@kernel
def _expand(hunt: Hunt, weights: Weights, tactics: Tactics) -> None:
    """Queue the new children of the position that was taken last."""
    progress = hunt.progress[0]
    parent, spare = progress.expanded - 1, progress.expanded
    position = hunt.positions[parent]
    remember(position, weights, hunt.workspace)
    count = list_card_steps(position, hunt.steps, False)
    hunt.steps[count] = REDEAL
    for at in range(count + (position.redeals > 0)):
        step = hunt.steps[at]
        if step != REDEAL and not add_if_new(hunt.seen, key_after(position, step)):
            continue
        child = branch(hunt.positions, parent, step, spare)
        if child.left == 0:
            progress.won = spare
            return
        if step == REDEAL and not add_if_new(hunt.seen, child.key):
            continue
        _enqueue(hunt, child, weights, tactics)


@kernel
def begin(hunt: Hunt, start: Record, weights: Weights, tactics: Tactics) -> None:
    clear(hunt.seen)
    clear(hunt.plateaus)
    for redeals in range(len(hunt.queues)):
        hunt.queues[redeals, 0] = 0
    progress = hunt.progress[0]
    progress.nodes, progress.expanded, progress.won = 1, 1, -1
    hunt.turn[0], hunt.turn[1] = start.redeals, 0
    hunt.positions[0] = start
    hunt.positions[0].depth = 0
    add_if_new(hunt.seen, start.key)
    _expand(hunt, weights, tactics)


@inlined
def take_best(hunt: Hunt, redeals: int) -> Record:
    """Move a queue's best position to the expanded ones."""
    entry = pop(hunt.queues[redeals])
    parent, step = entry >> STEP_BITS & (2**_PARENT_BITS - 1), entry & (2**STEP_BITS - 1)
    hunt.progress[0].expanded += 1
    return branch(hunt.positions, parent, step, hunt.progress[0].expanded - 1)


@kernel
def serve(hunt: Hunt, nodes: int, weights: Weights, tactics: Tactics) -> None:
    """Search the round whose turn it is until the turn ends, a win, or `nodes` nodes in all."""
    progress, turn = hunt.progress[0], hunt.turn
    while progress.won < 0 and progress.nodes < nodes:
        redeals = turn[0]
        if turn[1] == tactics.turn or hunt.queues[redeals, 0] == 0:
            turn[0], turn[1] = (redeals or len(hunt.queues)) - 1, 0
            return
        turn[1] += 1
        position = take_best(hunt, redeals)
        if redeals or not is_dead(position, hunt.scratch):
            _expand(hunt, weights, tactics)


@kernel
def advance(hunt: Hunt, weights: Weights, tactics: Tactics, nodes: int) -> bool:
    """Search on until a win or `nodes` nodes in all. False if no position is left to try.

    The next call takes the turn up where this one left it.
    """
    progress = hunt.progress[0]
    while progress.won < 0 and progress.nodes < nodes:
        waiting = 0
        for redeals in range(len(hunt.queues)):
            waiting += hunt.queues[redeals, 0]
        if not waiting:
            return False
        serve(hunt, nodes, weights, tactics)
    return True
