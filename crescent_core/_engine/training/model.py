"""The network in floating point, and one step of gradient descent on it."""

from typing import NamedTuple

import numpy as np

from crescent_core.cards import DEALT, PILES

from ..compiler import Array, Record, inlined, kernel
from ..dice import draw_below
from ..network.evaluation import (
    OUTPUT_SCALE,
    ROW_SCALE,
    STAGES,
    VALUE_SCALE,
    Weights,
    aligned,
    stage_of,
)
from ..network.features import ROWS, describe_card, suit_row
from ..position.layouts import EMPTY, LAYOUT, MAX_NEW_PILES, Shelf, lay_out, new_shelf
from ..vectors import WIDTH, add_float_row

_TOTAL = 4
_OUTPUT_RATE = 0.05


class Model(NamedTuple):
    """A stage's rows are its own plus a set that all stages share, which learns sooner."""

    rows: Array  # stage or shared, row, lane
    outputs: Array
    bias: Array
    layout: Array
    shelf: Shelf
    features: Array  # the suit and the row of each that the layout has
    sums: Array  # each suit, then the total
    slopes: Array


def new_model(seed: int) -> Model:
    rows = np.zeros((STAGES + 1, ROWS, WIDTH), np.float32)
    _scatter(rows[STAGES].reshape(-1), np.array([seed], np.int64))
    outputs = np.zeros((STAGES, 2, WIDTH), np.float32)
    outputs[:] = np.resize([0.15, -0.15], WIDTH)
    outputs[:, 1] /= 4
    # Before it has learned anything, the network prefers fewer cards left.
    bias = 0.1 * (15 * np.arange(1, STAGES + 1)[:, None] - np.arange(DEALT + 1))
    sums, slopes = np.zeros((2, _TOTAL + 1, WIDTH), np.float32)
    features = np.zeros((4 + 2 * DEALT, 2), np.uint16)
    seen = np.zeros(1, LAYOUT), new_shelf(MAX_NEW_PILES), features
    return Model(rows, outputs, bias.astype(np.float32), *seen, sums, slopes)


@kernel
def _scatter(values: Array, dice: Array) -> None:
    for at in range(len(values)):
        values[at] = (draw_below(dice, 2001) - 1000) * 3e-5


def to_weights(model: Model) -> Weights:
    rows = (model.rows[:STAGES] + model.rows[STAGES]).reshape(-1, WIDTH)
    return Weights(
        aligned(np.rint(rows * ROW_SCALE)),
        aligned(np.rint(model.outputs.reshape(-1, WIDTH) * OUTPUT_SCALE)),
        aligned(np.rint(model.bias * VALUE_SCALE)),
    )


@inlined
def _gather(model: Model, stage: int, row: int, suit: int) -> None:
    add_float_row(model.sums, suit, model.rows, stage * ROWS + row)
    add_float_row(model.sums, suit, model.rows, STAGES * ROWS + row)


@inlined
def _adjust(model: Model, stage: int, row: int, suit: int) -> None:
    add_float_row(model.rows, stage * ROWS + row, model.slopes, suit)
    add_float_row(model.rows, STAGES * ROWS + row, model.slopes, suit)


@inlined
def _describe(model: Model, position: Record) -> None:
    layout, piles, features = model.layout[0], model.shelf.piles, model.features
    lay_out(layout, model.shelf, position)
    for suit in range(4):
        features[suit, 0], features[suit, 1] = suit, suit_row(layout.tops, suit)
    at = 4
    for number in range(PILES):
        pile, above = layout.piles[number], 0
        while pile != EMPTY:
            features[at, 0] = features[at + 1, 0] = piles[pile].face >> 4
            features[at, 1], features[at + 1, 1], above = describe_card(
                piles, pile, layout.tops, above
            )
            pile, at = piles[pile].below, at + 2


@kernel
def predict(model: Model, position: Record) -> float:
    features, stage = model.features, stage_of(position)
    _describe(model, position)
    for suit in range(_TOTAL + 1):
        for lane in range(WIDTH):
            model.sums[suit, lane] = 0
    for at in range(4 + 2 * position.left):
        _gather(model, stage, features[at, 1], features[at, 0])
    for suit in range(4):
        add_float_row(model.sums, _TOTAL, model.sums, suit)
    value = model.bias[stage, position.left]
    for suit in range(_TOTAL + 1):
        for lane in range(WIDTH):
            value += max(model.sums[suit, lane], 0) * model.outputs[stage, suit // _TOTAL, lane]
    return value


@kernel
def learn(model: Model, position: Record, chance: float, rate: float) -> None:
    """Move the prediction towards `chance` of a win."""
    features, stage = model.features, stage_of(position)
    guess = 1 / (1 + np.exp(-min(max(predict(model, position), -12.0), 12.0)))
    # Hard deals live at long odds, where the plain gradient would hardly move the weights.
    change = rate * (chance - guess) / np.sqrt(4 * guess * (1 - guess) + 0.04)
    for lane in range(WIDTH):
        shared = model.outputs[stage, 1, lane] * (model.sums[_TOTAL, lane] > 0)
        for suit in range(4):
            own = model.outputs[stage, 0, lane] * (model.sums[suit, lane] > 0)
            model.slopes[suit, lane] = change * (own + shared)
        for suit in range(_TOTAL + 1):
            active = max(model.sums[suit, lane], 0)
            model.outputs[stage, suit // _TOTAL, lane] += _OUTPUT_RATE * change * active
    model.bias[stage, position.left] += change
    for at in range(4 + 2 * position.left):
        _adjust(model, stage, features[at, 1], features[at, 0])
