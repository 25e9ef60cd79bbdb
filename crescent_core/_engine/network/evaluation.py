"""The learned evaluation: the log-odds of a win, in integers.

Each suit sums the rows of its cards. The rectified sums, and their rectified total, are weighed
and added to a bias for the number of cards left. Each number of redeals left has its own weights.
"""

import io
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from crescent_core.cards import DEALT, PILES

from ..compiler import Array, Record, inlined
from ..dice import GOLDEN, wrap
from ..position.layouts import EMPTY
from ..position.steps import source_of, target_of
from ..vectors import WIDTH, add, load, rectified_dot, store, subtract, zero
from .features import ROWS, describe_card, suit_row

STAGES = 5
"""Sets of weights, for 0 to 4 redeals left. More redeals use the last."""

ROW_SCALE = 256
OUTPUT_SCALE = 1024
VALUE_SCALE = 256
"""A value of this much is one unit of log-odds."""

_DIVISOR = ROW_SCALE * OUTPUT_SCALE // VALUE_SCALE
_MEMO_BITS = 12

Sums = tuple[Array, Array, Array, Array]
"""The lanes of each suit."""


class Weights(NamedTuple):
    rows: Array  # int16: stage and row, lane
    outputs: Array  # int16: stage and (a suit's sum, the total), lane
    bias: Array  # int16: stage, cards left


SHAPES = [(STAGES * ROWS, WIDTH), (STAGES * 2, WIDTH), (STAGES, DEALT + 1)]


class Network(NamedTuple):
    """Weights, with a memo of the sums of the piles seen last. It holds for any deal."""

    weights: Weights
    memo_keys: Array
    memo: Array  # slot and suit, lane


def new_network(weights: Weights) -> Network:
    keys = np.zeros(2**_MEMO_BITS, np.int64)
    memo = aligned(np.zeros((4 * len(keys), WIDTH), np.int16))
    return Network(weights, keys, memo)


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
def _recall(network: Network, piles: Array, pile: int, tops: int, stage: int) -> int:
    """The memo's first row of the pile's sums, which depend only on the suits that it holds."""
    key = wrap(piles[pile].key, tops & piles[pile].suits | stage << 32, GOLDEN)
    slot = key >> 64 - _MEMO_BITS & 2**_MEMO_BITS - 1
    if network.memo_keys[slot] != key:
        network.memo_keys[slot] = key
        rows, memo = network.weights.rows, network.memo
        for suit in range(4):
            store(memo, 4 * slot + suit, zero())
        above = 0
        while pile != EMPTY:
            place, pair, above = describe_card(piles, pile, tops, above)
            seen = add(load(rows, stage * ROWS + place), load(rows, stage * ROWS + pair))
            row = 4 * slot + (piles[pile].face >> 4)
            store(memo, row, add(seen, load(memo, row)))
            pile = piles[pile].below
    return 4 * slot


@inlined
def _combined(sums: Sums, operation: Callable[..., Array], memo: Array, row: int) -> Sums:
    return (
        operation(sums[0], load(memo, row)),
        operation(sums[1], load(memo, row + 1)),
        operation(sums[2], load(memo, row + 2)),
        operation(sums[3], load(memo, row + 3)),
    )


@inlined
def sums_of(network: Network, piles: Array, layout: Record) -> Sums:
    rows, tops, stage = network.weights.rows, layout.tops, stage_of(layout)
    sums = (
        load(rows, stage * ROWS + suit_row(tops, 0)),
        load(rows, stage * ROWS + suit_row(tops, 1)),
        load(rows, stage * ROWS + suit_row(tops, 2)),
        load(rows, stage * ROWS + suit_row(tops, 3)),
    )
    for pile in range(PILES):
        row = _recall(network, piles, layout.piles[pile], tops, stage)
        sums = _combined(sums, add, network.memo, row)
    return sums


@inlined
def sums_after_pile_move(
    network: Network, piles: Array, parent: Record, child: Record, sums: Sums
) -> Sums:
    """What `sums_of` gives for the child, but sooner, from the parent's sums."""
    tops, stage = child.tops, stage_of(child)
    for pile in (source_of(child.step), target_of(child.step)):
        row = _recall(network, piles, parent.piles[pile], tops, stage)
        sums = _combined(sums, subtract, network.memo, row)
        row = _recall(network, piles, child.piles[pile], tops, stage)
        sums = _combined(sums, add, network.memo, row)
    return sums


@inlined
def value_of(weights: Weights, layout: Record, sums: Sums) -> int:
    stage = stage_of(layout)
    own = load(weights.outputs, 2 * stage)
    total = add(add(sums[0], sums[1]), add(sums[2], sums[3]))
    value = rectified_dot(total, load(weights.outputs, 2 * stage + 1))
    value += rectified_dot(sums[0], own) + rectified_dot(sums[1], own)
    value += rectified_dot(sums[2], own) + rectified_dot(sums[3], own)
    return value // _DIVISOR + weights.bias[stage, layout.left]


_FORMAT_VERSION = 1


def weights_to_bytes(weights: Weights) -> bytes:
    stream = io.BytesIO()
    np.savez_compressed(stream, format_version=_FORMAT_VERSION, **weights._asdict())
    return stream.getvalue()


@cache
def shipped_weights() -> Weights:
    with (files(__package__) / "weights.npz").open("rb") as stream, np.load(stream) as arrays:
        weights = Weights(*(aligned(arrays[name]) for name in Weights._fields))
        # Compiled code would read past the end of weights made for another network.
        if arrays["format_version"] != _FORMAT_VERSION or [w.shape for w in weights] != SHAPES:
            raise RuntimeError("weights.npz was not trained for this engine: run `crescent train`")
    return weights
