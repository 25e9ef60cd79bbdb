"""A search's positions, each with its way back to the start."""

import numpy as np

from crescent_core._engine.compiler import Array, Record, inlined, kernel

from .records import play
from .steps import new_steps

PROGRESS = np.dtype([("nodes", np.int64), ("expanded", np.int64), ("won", np.int64)])
"""How far a search is. `won` is the index of a won position, or -1."""

NO_LIMIT = 2**30
"""More moves than any line has."""


@inlined
def branch(positions: Array, parent: int, step: int, child: int) -> Record:
    """Write at `child` the position one step on from `parent`, with its way back."""
    positions[child] = positions[parent]
    position = positions[child]
    play(position, step)
    position.parent, position.step = parent, step
    position.depth += 1
    return position


@kernel
def trace_steps(positions: Array, index: int, steps: Array) -> None:
    """Fill `steps` with the way from the search's start to `positions[index]`."""
    for depth in range(positions[index].depth - 1, -1, -1):
        steps[depth] = positions[index].step
        index = positions[index].parent


def steps_to(positions: Array, index: int) -> Array:
    steps = new_steps(positions[index]["depth"])
    trace_steps(positions, index, steps)
    return steps
