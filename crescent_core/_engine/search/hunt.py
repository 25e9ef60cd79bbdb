"""The search for a win: best first by the network, with one queue for each round, served in turn.

It holds back last cards and trusts hashes, so running out of layouts proves nothing. A waiting
layout is one queue entry: its cost, its parent and a step.
"""

from typing import NamedTuple

import numpy as np

from ..compiler import Array, Record, inlined, kernel
from ..containers import add_mark_if_new, clear, pop, push, slots_for
from ..network.evaluation import Network, sums_after_pile_move, sums_of, value_of
from ..position.layouts import LAYOUT, MAX_NEW_PILES, Shelf, grow, lay_out, new_shelf
from ..position.records import PROGRESS
from ..position.steps import (
    HOME,
    MAX_STEPS,
    REDEAL,
    STEP_BITS,
    list_card_steps,
    new_steps,
    target_of,
)
from .dead_ends import has_buried_card, new_scratch
from .tactics import Tactics, cost_of, tries_redeal

_PARENT_BITS = 26
_COST_SHIFT = _PARENT_BITS + STEP_BITS
_PLATEAU_SLOTS = 1 << 16


class Hunt(NamedTuple):
    progress: Array
    turn: Array  # whose it is, as redeals left, and the layouts that it has taken
    positions: Array  # the layouts expanded, then one spare
    shelf: Shelf
    queues: Array  # by redeals left
    fewest_left: Array  # by redeals left, in any layout expanded
    seen: Array
    plateaus: Array
    steps: Array
    scratch: Array


def new_hunt(nodes: int, redeals: int) -> Hunt:
    """Room for a search of that many nodes. Only the pages that it reaches take up memory."""
    room = nodes + MAX_STEPS + 2
    return Hunt(
        np.array([(0, 0, -1)], PROGRESS),
        np.zeros(2, np.int64),
        np.empty(room, LAYOUT),
        new_shelf(room + 8 * MAX_NEW_PILES),
        np.empty((redeals + 1, room), np.int64),
        np.empty(redeals + 1, np.int64),
        np.empty(slots_for(room), np.int32),
        np.empty(min(slots_for(room) // 4, _PLATEAU_SLOTS), np.uint16),
        new_steps(),
        new_scratch(),
    )


@inlined
def begin(hunt: Hunt, start: Record) -> None:
    clear(hunt.seen)
    clear(hunt.plateaus)
    for redeals in range(len(hunt.queues)):
        hunt.queues[redeals, 0], hunt.fewest_left[redeals] = 0, start.left
    progress = hunt.progress[0]
    progress.nodes, progress.expanded, progress.won = 1, 1, -1
    hunt.turn[0], hunt.turn[1] = start.redeals, 0
    lay_out(hunt.positions[0], hunt.shelf, start)
    add_mark_if_new(hunt.seen, hunt.positions[0].key)


@inlined
def _list_steps(hunt: Hunt, layout: Record, tactics: Tactics) -> int:
    count, homeward = list_card_steps(layout, hunt.steps, False), 0
    for at in range(count):
        homeward += target_of(hunt.steps[at]) == HOME
    fewest = hunt.fewest_left[layout.redeals] = min(hunt.fewest_left[layout.redeals], layout.left)
    hunt.steps[count] = REDEAL
    return count + tries_redeal(layout, homeward, fewest, tactics)


@inlined
def _is_dead_end(hunt: Hunt, layout: Record) -> bool:
    """The test is worth its time only as the last round begins."""
    if layout.redeals or layout.step != REDEAL:
        return False
    piles = hunt.shelf.piles
    return has_buried_card(layout, layout.piles, piles.below, piles.face, hunt.scratch)


@inlined
def expand(hunt: Hunt, network: Network, tactics: Tactics) -> None:
    """Queue the new children of the layout that was taken last."""
    progress, piles = hunt.progress[0], hunt.shelf.piles
    parent, spare = progress.expanded - 1, progress.expanded
    layout = hunt.positions[parent]
    if _is_dead_end(hunt, layout):
        return
    own_sums = sums_of(network, piles, layout)
    for at in range(_list_steps(hunt, layout, tactics)):
        step = hunt.steps[at]
        child = grow(hunt.positions, hunt.shelf, parent, step, spare)
        if child.depth + child.transfers + child.left > tactics.max_moves:
            continue
        if child.left == 0:
            progress.won = spare
            return
        if not add_mark_if_new(hunt.seen, child.key):
            continue
        if target_of(step) < HOME:
            sums = sums_after_pile_move(network, piles, layout, child, own_sums)
        else:
            sums = sums_of(network, piles, child)
        cost = cost_of(child, hunt.plateaus, tactics) - value_of(network.weights, child, sums)
        push(hunt.queues[child.redeals], cost << _COST_SHIFT | parent << STEP_BITS | step)
        progress.nodes += 1


@inlined
def can_take(hunt: Hunt, redeals: int) -> bool:
    """Whether the round has a layout waiting, and the shelf has room for what that may bring."""
    has_room = hunt.shelf.count[0] + 2 * MAX_NEW_PILES < len(hunt.shelf.piles)
    return hunt.queues[redeals, 0] > 0 and has_room


@inlined
def take_best(hunt: Hunt, redeals: int) -> None:
    """Move a queue's best layout to the expanded ones."""
    entry = pop(hunt.queues[redeals])
    parent, step = entry >> STEP_BITS & (2**_PARENT_BITS - 1), entry & (2**STEP_BITS - 1)
    grow(hunt.positions, hunt.shelf, parent, step, hunt.progress[0].expanded)
    hunt.progress[0].expanded += 1


@inlined
def _take_next(hunt: Hunt, tactics: Tactics) -> bool:
    """Take the best layout of the round whose turn it is. False if no round has one."""
    turn, rounds = hunt.turn, len(hunt.queues)
    for _ in range(rounds + 1):
        if turn[1] < tactics.turn and can_take(hunt, turn[0]):
            turn[1] += 1
            take_best(hunt, turn[0])
            return True
        turn[0], turn[1] = (turn[0] or rounds) - 1, 0
    return False


@kernel
def advance(hunt: Hunt, start: Record, network: Network, tactics: Tactics, nodes: int) -> bool:
    """Search on until a win or `nodes` nodes in all. False if no layout is left to try.

    A hunt with no nodes yet begins at `start`; any other goes on exactly where it stopped.
    """
    progress = hunt.progress[0]
    while progress.won < 0 and progress.nodes < nodes:
        if progress.nodes == 0:
            begin(hunt, start)
        elif not _take_next(hunt, tactics):
            return False
        expand(hunt, network, tactics)
    return True
