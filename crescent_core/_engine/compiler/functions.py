"""The decorators of the engine's functions. They do no work until Python calls one.

Python passes, by position, arrays, records, numbers, and tuples of those, named or not. It gets
back None, a number, or a plain tuple of numbers. A function reaches its helpers by bare names.
"""

import os
from collections.abc import Callable, Hashable
from functools import update_wrapper
from typing import Any, TypeVar, cast

import numpy as np

from .sources import source_digest

Function = TypeVar("Function", bound=Callable[..., Any])

Record = Any
"""One element of a structured array. Compiled code passes it by reference."""

Array = Any
"""A NumPy array inside compiled code, where its elements act as plain integers."""

WIDTH = 16
"""The lanes of a vector instruction."""

_INTERPRETED = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")


class Compiled:
    """A function with its machine code, for each kind of arguments that Python has passed."""

    def __init__(self, function: Callable[..., Any], inline: bool) -> None:
        update_wrapper(self, function)
        self.function, self.inline = function, inline
        # Read now: by the first call, the files may no longer be those that were imported.
        self.sources = source_digest(function.__module__, function.__code__.co_filename)
        self._entries: dict[Hashable, Callable[..., Any]] = {}

    def __call__(self, *arguments: Any) -> Any:
        kind = kind_of(arguments)
        entry = self._entries.get(kind)
        if entry is None:
            from .machine_code import entry_of

            entry = self._entries[kind] = entry_of(self, kind)
        return entry(arguments)


class Instruction:
    """A function that compiled code replaces by its namesake in `vectors`."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.name = function.__name__


def kind_of(value: Any) -> Any:
    """All that compiled code assumes of a value: its class, and what that holds."""
    class_ = type(value)
    if class_ is np.ndarray:
        return class_, value.dtype, value.ndim, value.flags.c_contiguous
    if class_ is int:
        return class_
    if isinstance(value, tuple):
        return class_, *map(kind_of, value)
    if isinstance(value, np.void):
        return np.void, value.dtype
    if isinstance(value, bool | np.bool_):
        return bool
    if isinstance(value, int | np.integer):
        return int
    if isinstance(value, float | np.floating):
        return float
    raise TypeError(f"compiled code cannot take a {class_.__name__}")


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, or one too long to copy into its callers."""
    return _decorated(function, inline=False)


def inlined(function: Function) -> Function:
    """Compile a function into its callers."""
    return _decorated(function, inline=True)


def instruction(function: Function) -> Function:
    """Mark the plain definition of a vector instruction, which runs when the compiler is off."""
    return function if _INTERPRETED else cast(Function, Instruction(function))


def _decorated(function: Function, inline: bool) -> Function:
    if _INTERPRETED:
        from .interpreter import interpreted

        return cast(Function, interpreted(function))
    return cast(Function, Compiled(function, inline))


@instruction
def lowest_bit(bits: int) -> int:
    """The place of the lowest bit that is set. There must be one."""
    return (bits & -bits).bit_length() - 1


@instruction
def places_of(values: Array, mask: int, wanted: int) -> int:
    """As bits, the places among `WIDTH` bytes where `value & mask == wanted`."""
    return sum((values[at] & mask == wanted) << at for at in range(WIDTH))
