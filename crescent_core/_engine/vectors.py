"""Rows of `WIDTH` numbers as single values, since Numba does not vectorise loops this short.

Each instruction is given in LLVM's language, which maps it to whatever the processor has, and then
in NumPy's, for a run with the compiler off. They check no bounds.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from .compiler import Array, instruction

WIDTH = 16

_BYTES = ir.VectorType(ir.IntType(8), WIDTH)
_NARROW = ir.VectorType(ir.IntType(16), WIDTH)
_WIDE = ir.VectorType(ir.IntType(32), WIDTH)
_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_ZERO = ir.Constant(_NARROW, None)


class _LanesType(types.Type):
    pass


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _NARROW)


_LANES = _LanesType("Lanes")


def _row(builder: Any, table: Any, row: Any, row_type: Any = _NARROW) -> Any:
    return builder.gep(builder.bitcast(table, row_type.as_pointer()), [row])


@instruction(_LANES, lambda _builder: _ZERO)
def zero() -> Array:
    return np.zeros(WIDTH, np.int16)


def _load(builder: Any, table: Any, row: Any) -> Any:
    return builder.load(_row(builder, table, row), align=2)


@instruction(_LANES, _load)
def load(table: Array, row: int) -> Array:
    """Row `row` of a contiguous int16 table that is `WIDTH` wide."""
    return np.asarray(table).reshape(-1, WIDTH)[row].copy()


def _store(builder: Any, table: Any, row: Any, lanes: Any) -> None:
    builder.store(lanes, _row(builder, table, row), align=2)


@instruction(types.void, _store)
def store(table: Array, row: int, lanes: Array) -> None:
    np.asarray(table).reshape(-1, WIDTH)[row] = lanes


@instruction(_LANES, ir.IRBuilder.add)
def add(first: Array, second: Array) -> Array:
    return np.add(first, second)


@instruction(_LANES, ir.IRBuilder.sub)
def subtract(first: Array, second: Array) -> Array:
    return np.subtract(first, second)


def _rectified_dot(builder: Any, values: Any, weights: Any) -> Any:
    positive = builder.select(builder.icmp_signed(">", values, _ZERO), values, _ZERO)
    products = builder.mul(builder.sext(positive, _WIDE), builder.sext(weights, _WIDE))
    total = builder.module.declare_intrinsic(
        f"llvm.vector.reduce.add.v{WIDTH}i32", fnty=ir.FunctionType(ir.IntType(32), [_WIDE])
    )
    return builder.sext(builder.call(total, [products]), ir.IntType(64))


@instruction(types.int64, _rectified_dot)
def rectified_dot(values: Array, weights: Array) -> int:
    """The sum of `max(value, 0) * weight` over the lanes."""
    return int(np.maximum(values, 0).astype(np.int32) @ weights)


def _add_float_row(builder: Any, table: Any, row: Any, source: Any, source_row: Any) -> None:
    target, addend = _row(builder, table, row, _FLOATS), _row(builder, source, source_row, _FLOATS)
    total = builder.fadd(builder.load(target, align=4), builder.load(addend, align=4))
    builder.store(total, target, align=4)


@instruction(types.void, _add_float_row)
def add_float_row(table: Array, row: int, source: Array, source_row: int) -> None:
    """`table[row] += source[source_row]`, for contiguous float32 tables."""
    np.asarray(table).reshape(-1, WIDTH)[row] += np.asarray(source).reshape(-1, WIDTH)[source_row]


def _places_of(builder: Any, values: Any, mask: Any, wanted: Any) -> Any:
    def in_every_lane(number: Any) -> Any:
        first = builder.trunc(number, _BYTES.element)
        lanes = builder.insert_element(ir.Constant(_BYTES, None), first, ir.IntType(32)(0))
        return builder.shuffle_vector(lanes, lanes, ir.Constant(_WIDE, None))

    lanes = builder.load(builder.bitcast(values, _BYTES.as_pointer()), align=1)
    masked = builder.and_(lanes, in_every_lane(mask))
    equal = builder.icmp_unsigned("==", masked, in_every_lane(wanted))
    return builder.zext(builder.bitcast(equal, ir.IntType(WIDTH)), ir.IntType(64))


@instruction(types.int64, _places_of)
def places_of(values: Array, mask: int, wanted: int) -> int:
    """As bits, the places among `WIDTH` bytes where `value & mask == wanted`."""
    return sum((values[at] & mask == wanted) << at for at in range(WIDTH))
