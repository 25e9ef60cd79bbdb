"""How the engine is compiled, and where the compiled code is kept."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

Record = Any
"""One element of a structured array. Compiled code passes it by reference."""

Array = Any
"""A NumPy array inside compiled code, where its elements act as plain integers."""

# Kernels allocate nothing, so reference counting is off: it would double the cost of a node.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def _cache_folder() -> str | None:
    """A writable folder for this exact engine: Numba alone misses edits to a kernel's helpers."""
    engine = Path(__file__).parent
    sources = b"".join(path.read_bytes() for path in sorted(engine.rglob("*.py")))
    name = f"crescent-{hashlib.sha256(sources).hexdigest()[:16]}"
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    for base in filter(None, (numba.config.CACHE_DIR, engine / "__pycache__", user_cache)):
        folder = Path(base, name)
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError:
            continue
        if os.access(folder, os.W_OK):
            return str(folder)
    return None


_CACHE_FOLDER = _cache_folder()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the result on disk where possible."""
    # Numba reads the setting as it decorates; other users of Numba get theirs back.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _CACHE_FOLDER
    try:
        return cast(Function, numba.njit(cache=bool(_CACHE_FOLDER), **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = theirs


def inlined(function: Function) -> Function:
    """Compile a function that only compiled code may call, into its callers."""
    compile_ = numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)
    return cast(Function, compile_(function))
