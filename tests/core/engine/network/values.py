"""The network's opinion of one position, which the hunt never asks for from Python."""

import numpy as np

from crescent_core._engine.compiler import kernel
from crescent_core._engine.network.evaluation import (
    sums_after_pile_move,
    sums_of,
    value_of,
)
from crescent_core._engine.position.layouts import LAYOUT, grow, lay_out, new_shelf
from crescent_core._engine.position.steps import HOME, target_of

NO_STEP = -1


@kernel
def _value_after(network, layouts, shelf, record, step):
    parent = layout = layouts[0]
    lay_out(parent, shelf, record)
    if step != NO_STEP:
        layout = grow(layouts, shelf, 0, step, 1)
    by_pile_move = step != NO_STEP and target_of(step) < HOME
    sums = sums_of(network, shelf.piles, parent if by_pile_move else layout)
    if by_pile_move:
        sums = sums_after_pile_move(network, shelf.piles, parent, layout, sums)
    return value_of(network.weights, layout, sums), layout.key


def judged(network, record, step=NO_STEP):
    """The value and the key of the record's layout, or of the one that the step leads to."""
    return _value_after(network, np.zeros(2, LAYOUT), new_shelf(1000), record, step)
