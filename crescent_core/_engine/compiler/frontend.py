"""From Python to LLVM's language, by Numba.

What this needs of Numba beyond its documented interface is all here and in `arguments` and
`vectors`: `_OPTIONS`, a function's symbol, and the layout of an array. pyproject.toml bounds
Numba's version for them.
"""

import dis
from functools import cache
from types import CellType, FunctionType
from typing import Any

import numba
from numba import types

from . import vectors
from .arguments import numba_type, pack, unpacker
from .functions import Compiled, Instruction

# Kernels allocate nothing, so reference counting is off: it would double the cost of a node.
_OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
}


def translate(compiled: Compiled, kind: Any) -> tuple[str, str]:
    """A module, and its function that takes a Python tuple and gives a Python object."""
    function, unpack = _for_numba(compiled), unpacker(numba_type(kind))

    def entry(arguments: int) -> Any:
        return pack(function(*unpack(arguments)))

    signature = (types.voidptr,)
    dispatcher = numba.njit(signature, **_OPTIONS)(entry)
    return dispatcher.inspect_llvm(signature), dispatcher.overloads[signature].fndesc.mangled_name


def _for_numba(value: Any) -> Any:
    if isinstance(value, Instruction):
        return getattr(vectors, value.name)
    return _dispatcher(value) if isinstance(value, Compiled) else value


@cache
def _dispatcher(compiled: Compiled) -> Any:
    """Numba's version of the function, which sees Numba's versions of its helpers."""
    function = compiled.function
    code, scope = function.__code__, function.__globals__
    names = {each.argval for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL"}
    helpers = {name: _for_numba(scope[name]) for name in names if name in scope}
    cells = tuple(CellType(_for_numba(cell.cell_contents)) for cell in function.__closure__ or ())
    twin = FunctionType(code, scope | helpers, None, function.__defaults__, cells)
    return numba.njit(forceinline=compiled.inline, **_OPTIONS)(twin)
