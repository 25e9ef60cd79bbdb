import os
from typing import NamedTuple

import numpy as np
import pytest

from crescent_core._engine.compiler import inlined, kernel
from crescent_core._engine.dice import scramble
from crescent_core._engine.vectors import WIDTH, add, load, rectified_dot, store, subtract, zero

pytestmark = pytest.mark.small

PAIR = np.dtype([("small", np.uint8), ("many", np.int16, 3)], align=True)


class Holder(NamedTuple):
    pairs: np.ndarray
    factor: float


@inlined
def _squared(pair):
    return pair.small * pair.small


@kernel
def _mix(holder, pair, table, flag):
    holder.pairs[1] = pair
    holder.pairs[1].many[2] = table[1, 2]
    pair.small += 100
    return _squared(holder.pairs[1]), holder.factor * len(table), not flag, scramble(3)


@kernel
def _rows(table):
    store(table, 0, subtract(add(load(table, 1), load(table, 2)), add(zero(), load(table, 0))))
    return rectified_dot(load(table, 0), load(table, 1))


@kernel
def _set(values, at):
    values[at] = 1


def test_arguments_and_results_pass_between_python_and_compiled_code():
    holder, pair = Holder(np.zeros(2, PAIR), 0.5), np.array([(200, [1, 2, 3])], PAIR)[0]
    table = np.arange(24).reshape(4, 6)[:3, ::2]
    assert _mix(holder, pair, table, True) == (40_000, 1.5, False, 2185194620014831856)
    assert (holder.pairs[1]["many"].tolist(), pair["small"]) == ([1, 2, 10], 44)


def test_a_kernel_is_compiled_for_each_kind_of_array():
    for dtype in (np.uint8, np.int64):
        values = np.zeros(3, dtype)
        assert _set(values, np.int8(1)) is None
        assert values.tolist() == [0, 1, 0]


def test_vector_instructions_do_what_numpy_does():
    table = np.random.default_rng(1).integers(-999, 999, (3, WIDTH)).astype(np.int16)
    row = table[1].astype(int) + table[2] - table[0]
    assert _rows(table) == np.maximum(row, 0) @ table[1]
    assert table[0].tolist() == row.tolist()


@pytest.mark.skipif(not os.environ.get("NUMBA_BOUNDSCHECK"), reason="needs NUMBA_BOUNDSCHECK=1")
def test_bounds_are_checked_on_request():
    with pytest.raises(IndexError):
        _set(np.zeros(3, np.uint8), 3)
