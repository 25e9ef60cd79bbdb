"""Runs the engine as plain Python, under `NUMBA_DISABLE_JIT=1`, for a debugger or coverage.

NumPy's small integers would overflow where compiled code widens them. So functions see arrays
through a `_View`, which hands out Python's integers, and results wrap to 64 bits.
"""

from collections.abc import Callable
from functools import cache, wraps
from types import FunctionType
from typing import Any

import numpy as np


class _View:
    """An array, or a record whose fields are its attributes."""

    __slots__ = ("_values",)

    def __init__(self, values: Any) -> None:
        object.__setattr__(self, "_values", values)

    def __len__(self) -> int:
        return len(self._values)

    def __array__(self, *_how: Any, **_more: Any) -> Any:
        return np.asarray(self._values)

    def __getitem__(self, index: Any) -> Any:
        return _inward(self._values[index])

    def __setitem__(self, index: Any, value: Any) -> None:
        if type(value) is int:
            value = np.int64(_wrapped(value)).astype(self._values[index].dtype)
        self._values[index] = value._values if isinstance(value, _View) else value

    def __getattr__(self, name: str) -> Any:
        values = self._values
        return _inward(
            values[name] if name in (values.dtype.names or ()) else getattr(values, name)
        )

    __setattr__ = __setitem__


def _wrapped(number: int) -> int:
    return (number + 2**63) % 2**64 - 2**63


def _inward(value: Any) -> Any:
    if type(value) is int:
        return _wrapped(value)
    if isinstance(value, np.ndarray | np.void):
        return _View(value)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(_inward, value))
    return value


def interpreted(function: Callable[..., Any]) -> Callable[..., Any]:
    @cache
    def twin() -> Callable[..., Any]:
        """The function, with views of the tables that it reads."""
        code, scope = function.__code__, function.__globals__
        tables = {name: _inward(scope[name]) for name in code.co_names if name in scope}
        return FunctionType(code, scope | tables, None, function.__defaults__, function.__closure__)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return _inward(twin()(*map(_inward, arguments)))

    return call
