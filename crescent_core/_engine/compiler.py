"""How Numba compiles the engine, and where its cache is kept. See docs/architecture.md.

Python passes a compiled function, by position, contiguous arrays, records, numbers and named tuples
of those. A named tuple's fields must have the same types in every call.
"""

import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar, cast
from zipfile import ZipFile

import numba
from llvmlite import binding
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, overload, type_callable

from . import LOADING
from .interpreter import interpreted

Function = TypeVar("Function", bound=Callable[..., Any])

Record = Any
"""One element of a structured array. Compiled code passes it by reference."""

Array = Any
"""A NumPy array inside compiled code, where its elements act as plain integers."""

# Kernels allocate nothing, so reference counting is off: it would double the cost of a node.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}

# All that compiled code depends on goes into its archive's name. Numba itself would miss the first
# three settings, and an edit outside a kernel's own file.
_SETTINGS = ("BOUNDSCHECK", "OPT", "DEBUGINFO_DEFAULT", "CPU_NAME", "CPU_FEATURES", "ENABLE_AVX")
_PROCESSOR = binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
_ENGINE = Path(__file__).parent
_SOURCES = hashlib.sha256(
    b"\0".join(path.read_bytes() for path in sorted(_ENGINE.parent.rglob("[!.]*.py")))
).hexdigest()


@contextmanager
def _setting(name: str, value: str) -> Iterator[None]:
    """The program that imports us gets its own value back."""
    theirs = getattr(numba.config, name)
    setattr(numba.config, name, value)
    try:
        yield
    finally:
        setattr(numba.config, name, theirs)


# Numba drops only the features named avx…, and others, such as FMA, switch them on again.
if not numba.config.ENABLE_AVX and numba.config.CPU_FEATURES is None:
    with _setting("CPU_FEATURES", _PROCESSOR[1] + ",-avx"):
        numba.njit(lambda: None)  # The first function of a process fixes its processor.


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, or one too long to copy into its callers."""
    return _decorated(function, inline=False)


def inlined(function: Function) -> Function:
    """Compile a function into its callers."""
    return _decorated(function, inline=True)


def instruction(result: Any, emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """Compiled code runs what `emit(builder, *arguments)` writes, in place of the function.

    `result` is its Numba type. An array comes as its address, and any integer in 64 bits.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arguments = [
            cgutils.create_struct_proxy(type_)(context, builder, value=value).data
            if isinstance(type_, types.Array)
            else value
            for type_, value in zip(signature.args, values, strict=True)
        ]
        emitted = emit(builder, *arguments)
        return None if result == types.void else emitted

    def register(plain: Function) -> Function:
        typer = wraps(plain)(lambda *given: result(*map(_widened, given)))
        type_callable(plain)(lambda _context: typer)
        lower_builtin(plain, types.VarArg(types.Any))(generate)
        return plain

    return register


def _widened(type_: Any) -> Any:
    return types.int64 if isinstance(type_, types.Integer) else type_


@instruction(types.int64, lambda builder, bits: builder.cttz(bits, cgutils.true_bit))
def lowest_bit(bits: int) -> int:
    """The place of the lowest bit that is set. There must be one."""
    return (bits & -bits).bit_length() - 1


def _select(builder: Any, *arguments: Any) -> Any:
    chosen = builder.select(*arguments)
    chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
    return chosen


@instruction(types.int64, _select)
def choose(condition: bool, first: int, second: int) -> int:
    """`first if condition else second`, with no branch for the processor to guess wrong."""
    return first if condition else second


def _decorated(function: Function, inline: bool) -> Function:
    if numba.config.DISABLE_JIT:
        return cast(Function, interpreted(function))
    entries: dict[Any, Callable[..., Any]] = {}

    @wraps(function)
    def call(*arguments: Any) -> Any:
        # `numba.typeof` would take longer than many a kernel.
        kinds = tuple([(type(each), getattr(each, "dtype", None)) for each in arguments])
        if kinds not in entries:
            with LOADING:
                signature = tuple(_widened(numba.typeof(each)) for each in arguments)
                entries[kinds] = _compiled(function, signature)
        return entries[kinds](*arguments)

    options = _OPTIONS | {"forceinline": inline}
    overload(call, jit_options=options, strict=False)(lambda *_types, **_named: function)
    return cast(Function, call)


@cache
def _compiled(function: Callable[..., Any], signature: tuple[Any, ...]) -> Any:
    try:
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            entry = _through_cache(function, signature, Path(scratch))
    except OSError:
        entry = numba.njit(signature, **_OPTIONS)(function)
    entry.disable_compile()
    return entry


def _through_cache(function: Callable[..., Any], signature: tuple[Any, ...], scratch: Path) -> Any:
    """Numba runs whatever its cache files hold, and two processes can mix theirs up.

    So it gets a folder of its own, and the files are kept in a zip archive, which has checksums.
    """
    try:
        with _setting("CACHE_DIR", str(scratch)):
            entry = numba.njit(cache=True, **_OPTIONS)(function)
        (folder,) = scratch.iterdir()
    except (RuntimeError, ValueError) as error:
        raise OSError("Numba does not cache this function in the folder given") from error
    archives = _archives(function, signature)
    kept = next(filter(None, map(_read, archives)), {})
    for name, content in kept.items():
        (folder / name).write_bytes(content)
    entry.compile(signature)
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    if files != kept:
        for archive in archives:
            with suppress(OSError):
                _write(archive, files)
                break
    return entry


def _archives(function: Callable[..., Any], signature: tuple[Any, ...]) -> list[Path]:
    """The places for this code, best first. No path or time goes into its name.

    Code for another processor or Python has another name, or a read-only copy would hide ours.
    """
    settings = [getattr(numba.config, name) for name in _SETTINGS]
    processor = "any" if numba.config.CPU_NAME == "generic" else _PROCESSOR
    tools = numba.__version__, sys.implementation.cache_tag, binding.get_process_triple()
    key = _SOURCES, function.__module__, signature, settings, processor, tools
    name = f"{function.__name__}-{hashlib.sha256(repr(key).encode()).hexdigest()[:24]}.zip"
    user = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    # With no home the `~` stays, and code is never loaded from the working folder.
    bases = numba.config.CACHE_DIR, user.is_absolute() and user, _ENGINE / "__pycache__"
    return [Path(base, "crescent", name) for base in bases if base]


def _read(archive: Path) -> dict[str, bytes]:
    # Damage shows as an error of almost any class.
    with suppress(Exception), ZipFile(archive) as files:
        return {Path(name).name: files.read(name) for name in files.namelist()}
    return {}


def _write(archive: Path, files: dict[str, bytes]) -> None:
    archive.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=archive.parent) as drafts:
        draft = Path(drafts, archive.name)
        with ZipFile(draft, "w") as written:
            for name, content in files.items():
                written.writestr(name, content)
        draft.replace(archive)
