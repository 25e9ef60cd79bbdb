"""A plan for the rest of a round: the search behind the hint and the simulated players.

With the hint's outlook this is the algorithm of docs/hint.md, which frontends port. It uses no
learned weights, so training the solver cannot change a hint.
"""

from typing import NamedTuple

import numpy as np

from ..compiler import Array, Record, inlined, kernel
from ..containers import add_if_new, clear, pop, push, slots_for
from ..dice import reduce_below, scramble, wrap
from ..position.records import POSITION, branch, key_after
from ..position.steps import HOME, MAX_STEPS, list_card_steps, new_steps, source_of, target_of

MAX_PLAN_STEPS = 50
NO_PLAN = 0

_CARD_COST = 12
_EMPTY_PILE_COST = 8
_STEP_COST = 2
_NODE_BITS = 20


class Outlook(NamedTuple):
    """How far a planner sees, and by how much it may misjudge a step."""

    nodes: int
    noise: int


def hint_outlook(redeal_limit: int) -> Outlook:
    """Hints should win about half of all deals, so that no level is thin."""
    return Outlook(nodes=300 if redeal_limit >= 4 else 1500, noise=0)


class Planner(NamedTuple):
    positions: Array
    costs: Array  # compared with the start's
    queue: Array
    seen: Array
    steps: Array


def new_planner(outlook: Outlook) -> Planner:
    room = outlook.nodes + MAX_STEPS
    return Planner(
        np.empty(room, POSITION),
        np.empty(room, np.int64),
        np.empty(room + 1, np.int64),
        np.empty(slots_for(room), np.int64),
        new_steps(),
    )


@inlined
def _pile_cost(size: int) -> int:
    """Long piles bury cards, and an empty pile is a place lost for good."""
    return size * (size + _CARD_COST) if size else _EMPTY_PILE_COST


@inlined
def _cost_of_step(position: Record, step: int) -> int:
    size = position.size[source_of(step)]
    cost = _STEP_COST + _pile_cost(size - 1) - _pile_cost(size)
    if target_of(step) != HOME:
        size = position.size[target_of(step)]
        cost += _pile_cost(size + 1) - _pile_cost(size)
    return cost


@kernel
def plan(planner: Planner, start: Record, outlook: Outlook, salt: int) -> int:
    """The index of the cheapest position found that has fewer cards left, or `NO_PLAN`."""
    positions, costs = planner.positions, planner.costs
    positions[0] = start
    positions[0].depth = costs[0] = planner.queue[0] = 0
    clear(planner.seen)
    add_if_new(planner.seen, positions[0].key)
    push(planner.queue, 0)
    nodes, best = 1, NO_PLAN
    while planner.queue[0] and nodes < outlook.nodes:
        parent = pop(planner.queue) & (2**_NODE_BITS - 1)
        position = positions[parent]
        if parent:  # Most children are never expanded, so each is written out only now.
            branch(positions, position.parent, position.step, parent)
        for at in range(list_card_steps(position, planner.steps, False)):
            step = planner.steps[at]
            key = key_after(position, step)
            if not add_if_new(planner.seen, key):
                continue
            child = positions[nodes]
            child.parent, child.step, child.depth = parent, step, position.depth + 1
            child.left = position.left - (target_of(step) == HOME)
            if child.left == 0:
                return nodes
            costs[nodes] = costs[parent] + _cost_of_step(position, step)
            if outlook.noise:
                costs[nodes] += reduce_below(scramble(wrap(key, salt, 1)), outlook.noise)
            if child.left < positions[0].left and (best == NO_PLAN or costs[nodes] < costs[best]):
                best = nodes
            if child.depth < MAX_PLAN_STEPS:
                push(planner.queue, costs[nodes] << _NODE_BITS | nodes)
            nodes += 1
    return best
