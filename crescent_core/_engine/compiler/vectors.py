"""The instructions of the engine, which LLVM maps to whatever the processor has."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

from .functions import WIDTH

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


def _row_address(
    context: Any, builder: Any, type_: Any, table: Any, row: Any, row_type: Any = _NARROW
) -> Any:
    data = context.make_array(type_)(context, builder, table).data
    return builder.gep(builder.bitcast(data, row_type.as_pointer()), [row])


@intrinsic
def zero(_typing: Any) -> Any:
    def generate(*_unused: Any) -> Any:
        return _ZERO

    return _LANES(), generate


@intrinsic
def load(_typing: Any, table: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.load(_row_address(context, builder, table, *arguments[:2]), align=2)

    return _LANES(table, types.int64), generate


@intrinsic
def store(_typing: Any, table: Any, row: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _row_address(context, builder, table, *arguments[:2]), align=2)

    return types.void(table, types.int64, _LANES), generate


@intrinsic
def add(_typing: Any, first: Any, second: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.add(*arguments)

    return _LANES(_LANES, _LANES), generate


@intrinsic
def subtract(_typing: Any, first: Any, second: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.sub(*arguments)

    return _LANES(_LANES, _LANES), generate


@intrinsic
def rectified_dot(_typing: Any, values: Any, weights: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        values = arguments[0]
        positive = builder.select(builder.icmp_signed(">", values, _ZERO), values, _ZERO)
        products = builder.mul(builder.sext(positive, _WIDE), builder.sext(arguments[1], _WIDE))
        total = builder.module.declare_intrinsic(
            f"llvm.vector.reduce.add.v{WIDTH}i32", fnty=ir.FunctionType(ir.IntType(32), [_WIDE])
        )
        return builder.sext(builder.call(total, [products]), ir.IntType(64))

    return types.int64(_LANES, _LANES), generate


@intrinsic
def add_float_row(_typing: Any, table: Any, row: Any, source: Any, source_row: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        target = _row_address(context, builder, table, arguments[0], arguments[1], _FLOATS)
        addend = _row_address(context, builder, source, arguments[2], arguments[3], _FLOATS)
        total = builder.fadd(builder.load(target, align=4), builder.load(addend, align=4))
        builder.store(total, target, align=4)

    return types.void(table, types.int64, source, types.int64), generate


@intrinsic
def lowest_bit(_typing: Any, bits: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(True))

    return types.int64(types.int64), generate


@intrinsic
def places_of(_typing: Any, values: Any, mask: Any, wanted: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        def in_every_lane(number: Any) -> Any:
            first = builder.trunc(number, _BYTES.element)
            lanes = builder.insert_element(ir.Constant(_BYTES, None), first, ir.IntType(32)(0))
            return builder.shuffle_vector(lanes, lanes, ir.Constant(_WIDE, None))

        address = _row_address(context, builder, values, arguments[0], ir.IntType(64)(0), _BYTES)
        masked = builder.and_(builder.load(address, align=1), in_every_lane(arguments[1]))
        equal = builder.icmp_unsigned("==", masked, in_every_lane(arguments[2]))
        return builder.zext(builder.bitcast(equal, ir.IntType(WIDTH)), ir.IntType(64))

    return types.int64(values, types.int64, types.int64), generate
