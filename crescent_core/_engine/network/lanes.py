"""Rows of weights as single vector values, of `WIDTH` 16-bit lanes.

Numba widens small integers and does not vectorise loops this short, so compiled code has one
LLVM vector instruction for each of these. They check no bounds.
"""

import numpy as np

from crescent_core._engine.compiler import WIDTH, Array, instruction


@instruction
def zero() -> Array:
    return np.zeros(WIDTH, np.int16)


@instruction
def load(table: Array, row: int) -> Array:
    """Row `row` of a contiguous int16 table that is `WIDTH` wide."""
    return np.asarray(table).reshape(-1, WIDTH)[row].copy()


@instruction
def store(table: Array, row: int, lanes: Array) -> None:
    np.asarray(table).reshape(-1, WIDTH)[row] = lanes


@instruction
def add(first: Array, second: Array) -> Array:
    return np.add(first, second)


@instruction
def subtract(first: Array, second: Array) -> Array:
    return np.subtract(first, second)


@instruction
def rectified_dot(values: Array, weights: Array) -> int:
    """The sum of `max(value, 0) * weight` over the lanes."""
    return int(np.maximum(values, 0).astype(np.int32) @ weights)


@instruction
def add_float_row(table: Array, row: int, source: Array, source_row: int) -> None:
    """`table[row] += source[source_row]`, for contiguous float32 tables."""
    np.asarray(table).reshape(-1, WIDTH)[row] += np.asarray(source).reshape(-1, WIDTH)[source_row]
