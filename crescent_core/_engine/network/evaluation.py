"""The learned evaluation: the log-odds of a win, in integers.

Each suit sums the rows of its cards. The rectified sums, and their rectified total, are weighed
and added to a bias for the number of cards left. Each number of redeals left has its own weights.
"""

from typing import NamedTuple

import numpy as np

from crescent_core._engine.compiler import WIDTH, Array, Record, inlined, kernel
from crescent_core._engine.containers import clear
from crescent_core._engine.position.steps import HOME, REDEAL, source_of, suit_of, target_of
from crescent_core.cards import DEALT, PILES

from .features import FEATURES, ROWS, describe_pile, suit_row
from .lanes import add, load, rectified_dot, store, subtract, zero

STAGES = 5
"""Sets of weights, for 0 to 4 redeals left. More redeals use the last."""

ROW_SCALE = 256
OUTPUT_SCALE = 1024
VALUE_SCALE = 256
"""A value of this much is one unit of log-odds."""

_DIVISOR = ROW_SCALE * OUTPUT_SCALE // VALUE_SCALE


class Weights(NamedTuple):
    rows: Array  # int16: stage and row, lane
    outputs: Array  # int16: stage and (a suit's sum, the total), lane
    bias: Array  # int16: stage, cards left


SHAPES = [(STAGES * ROWS, WIDTH), (STAGES * 2, WIDTH), (STAGES, DEALT + 1)]


class Workspace(NamedTuple):
    features: Array
    sums: Array  # suit, lane
    # What `remember` keeps of a position.
    pile_sums: Array  # pile, suit, lane
    card_sums: Array  # those of all its piles together
    holders: Array  # by suit, the piles that hold it, as bits


def new_workspace() -> Workspace:
    sums = aligned(np.zeros((PILES + 2, 4, WIDTH), np.int16))
    features, holders = np.zeros(DEALT, FEATURES), np.zeros(4, np.int64)
    return Workspace(features, sums[0], sums[2:], sums[1], holders)


def aligned(table: Array) -> Array:
    """An int16 copy that starts on a cache line, so that no row straddles two."""
    spare = np.empty(table.size + 32, np.int16)
    start = -spare.ctypes.data % 64 // 2
    copy = spare[start : start + table.size].reshape(table.shape)
    copy[:] = table
    return copy


@inlined
def stage_of(position: Record) -> int:
    return min(position.redeals, STAGES - 1)


@inlined
def _add_pile(position: Record, pile: int, rows: Array, features: Array, sums: Array) -> None:
    describe_pile(position, pile, features)
    for index in range(position.size[pile]):
        card = features[index]
        seen = add(load(rows, card.rows[0]), load(rows, card.rows[1]))
        store(sums, card.suit, add(seen, load(sums, card.suit)))


@inlined
def _output(position: Record, weights: Weights, sums: Array) -> int:
    stage = stage_of(position)
    total = add(add(load(sums, 0), load(sums, 1)), add(load(sums, 2), load(sums, 3)))
    value = rectified_dot(total, load(weights.outputs, 2 * stage + 1))
    for suit in range(4):
        value += rectified_dot(load(sums, suit), load(weights.outputs, 2 * stage))
    return value // _DIVISOR + weights.bias[stage, position.left]


@kernel
def evaluate(position: Record, weights: Weights, workspace: Workspace) -> int:
    rows, sums = weights.rows[stage_of(position) * ROWS :], workspace.sums
    for suit in range(4):
        store(sums, suit, load(rows, suit_row(position, suit)))
    for pile in range(PILES):
        _add_pile(position, pile, rows, workspace.features, sums)
    return _output(position, weights, sums)


@kernel
def remember(position: Record, weights: Weights, workspace: Workspace) -> None:
    """Keep each pile's part of the sums, for `evaluate_child`."""
    rows, features = weights.rows[stage_of(position) * ROWS :], workspace.features
    card_sums, holders = workspace.card_sums, workspace.holders
    clear(holders)
    for suit in range(4):
        store(card_sums, suit, zero())
    for pile in range(PILES):
        sums = workspace.pile_sums[pile]
        for suit in range(4):
            store(sums, suit, zero())
        _add_pile(position, pile, rows, features, sums)
        for suit in range(4):
            store(card_sums, suit, add(load(card_sums, suit), load(sums, suit)))
        for index in range(position.size[pile]):
            holders[features[index].suit] |= 1 << pile


@kernel
def evaluate_child(parent: Record, child: Record, weights: Weights, workspace: Workspace) -> int:
    """What `evaluate` gives, but sooner, for a position one step on from the remembered one."""
    source, target = source_of(child.step), target_of(child.step)
    if target == REDEAL:
        return evaluate(child, weights, workspace)
    changed = 1 << source | 1 << target
    if target == HOME:  # every card of that suit may have a new role
        changed = workspace.holders[suit_of(parent.top[source])]
    rows, sums = weights.rows[stage_of(child) * ROWS :], workspace.sums
    for suit in range(4):
        store(sums, suit, add(load(workspace.card_sums, suit), load(rows, suit_row(child, suit))))
    for pile in range(PILES):
        if changed >> pile & 1:
            stale = workspace.pile_sums[pile]
            for suit in range(4):
                store(sums, suit, subtract(load(sums, suit), load(stale, suit)))
            _add_pile(child, pile, rows, workspace.features, sums)
    return _output(child, weights, sums)
