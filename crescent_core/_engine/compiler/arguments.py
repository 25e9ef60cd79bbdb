"""Python's objects into compiled code and back, through CPython's stable interface alone."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_WORD, _INT, _DOUBLE = ir.IntType(64), ir.IntType(32), ir.DoubleType()
_OBJECT = ir.IntType(8).as_pointer()
_NUMBERS = {int: types.int64, float: types.float64, bool: types.boolean}

# A `Py_buffer` as words, and the request for one with its shape and strides.
_BUFFER_WORDS, _DATA, _SHAPE, _STRIDES = 10, 0, 6, 7
_STRIDED = 0x18


def numba_type(kind: Any) -> Any:
    if not isinstance(kind, tuple):
        return _NUMBERS[kind]
    class_, *parts = kind
    if class_ is np.void:
        return numba.from_dtype(parts[0])
    if class_ is np.ndarray:
        dtype, dimensions, contiguous = parts
        return types.Array(numba.from_dtype(dtype), dimensions, "C" if contiguous else "A")
    return types.BaseTuple.from_types([numba_type(part) for part in parts], class_)


def unpacker(type_: Any) -> Any:
    """What turns the address of a Python object into a value of that type."""

    @intrinsic
    def unpack(_typing: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return _from_python(context, builder, type_, arguments[0])

        return type_(address), generate

    return unpack


@intrinsic
def pack(_typing: Any, value: Any) -> Any:
    """The address of a new Python object with that value."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return _to_python(context, builder, value, arguments[0])

    return types.voidptr(value), generate


def _call(builder: Any, result: Any, name: str, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _from_python(context: Any, builder: Any, type_: Any, source: Any) -> Any:
    if type_ == types.int64:
        return _call(builder, _WORD, "PyLong_AsUnsignedLongLongMask", source)
    if type_ == types.float64:
        return _call(builder, _DOUBLE, "PyFloat_AsDouble", source)
    if type_ == types.boolean:
        return builder.trunc(_call(builder, _INT, "PyObject_IsTrue", source), ir.IntType(1))
    if isinstance(type_, types.BaseTuple):
        items = []
        for at, part in enumerate(type_):
            item = _call(builder, _OBJECT, "PyTuple_GetItem", source, _WORD(at))
            items.append(_from_python(context, builder, part, item))
        return context.make_tuple(builder, type_, items)
    return _from_buffer(context, builder, type_, source)


def _from_buffer(context: Any, builder: Any, type_: Any, source: Any) -> Any:
    """An array or a record. The caller's tuple keeps its memory alive."""

    def word(words: Any, at: int) -> Any:
        return builder.load(builder.gep(words, [_WORD(at)]))

    def each_dimension(field: int) -> list[Any]:
        words = builder.inttoptr(word(view, field), _WORD.as_pointer())
        return [word(words, at) for at in range(type_.ndim)]

    view = cgutils.alloca_once(builder, _WORD, _BUFFER_WORDS)
    _call(builder, _INT, "PyObject_GetBuffer", source, view, _INT(_STRIDED))
    if isinstance(type_, types.Record):
        value = builder.inttoptr(word(view, _DATA), context.get_value_type(type_))
    else:
        array = context.make_array(type_)(context, builder)
        data = builder.inttoptr(word(view, _DATA), array.data.type)
        size = context.get_abi_sizeof(context.get_data_type(type_.dtype))
        shape, strides = each_dimension(_SHAPE), each_dimension(_STRIDES)
        value = context.populate_array(
            array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None
        )._getvalue()
    _call(builder, ir.VoidType(), "PyBuffer_Release", view)
    return value


def _to_python(context: Any, builder: Any, type_: Any, value: Any) -> Any:
    if isinstance(type_, types.BaseTuple):
        result = _call(builder, _OBJECT, "PyTuple_New", _WORD(len(type_)))
        for at, part in enumerate(type_):
            item = _to_python(context, builder, part, builder.extract_value(value, at))
            _call(builder, _INT, "PyTuple_SetItem", result, _WORD(at), item)
        return result
    if type_ == types.none:
        return _call(builder, _OBJECT, "Py_BuildValue", _no_format(context, builder))
    if isinstance(type_, types.Float):
        number = context.cast(builder, value, type_, types.float64)
        return _call(builder, _OBJECT, "PyFloat_FromDouble", number)
    maker = "PyBool_FromLong" if isinstance(type_, types.Boolean) else "PyLong_FromLongLong"
    return _call(builder, _OBJECT, maker, context.cast(builder, value, type_, types.int64))


def _no_format(context: Any, builder: Any) -> Any:
    """The empty format, from which `Py_BuildValue` builds None."""
    return context.insert_const_string(builder.module, "")
