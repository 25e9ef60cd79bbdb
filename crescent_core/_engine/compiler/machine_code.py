"""Loads a kernel's machine code into the process. Only a kernel that is not cached needs Numba,
whose import takes longer than most commands' work."""

import ctypes
import hashlib
import os
import pickle
import platform
import threading
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from .cache import cached
from .functions import Compiled

_SETTINGS = ("NUMBA_BOUNDSCHECK", "NUMBA_OPT", "NUMBA_DEBUGINFO", "NUMBA_ENABLE_AVX")
_LOCK = threading.Lock()


class _Raised(ctypes.Structure):
    """How Numba's calling convention hands over an exception: pickled."""

    _fields_ = (("data", ctypes.c_void_p), ("size", ctypes.c_int32))


_ENTRY = ctypes.PYFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.py_object)


def entry_of(compiled: Compiled, kind: Any) -> Callable[[tuple[Any, ...]], Any]:
    """What calls the function with a tuple of arguments of that kind."""
    function = compiled.function
    place = function.__qualname__, function.__code__.co_firstlineno
    settings = [os.environ.get(name) for name in _SETTINGS]
    key = compiled.sources or os.urandom(16), place, _spelled(kind), _processor(), settings
    digest = hashlib.sha256(repr((key, llvmlite.__version__)).encode()).hexdigest()
    name = f"{function.__name__.strip('<_>')}_{digest[:24]}"
    with _LOCK:
        if not _linker().get_function_address(name):
            make = partial(_compile, compiled, kind, name)
            code = cached(name, make) if compiled.sources else make()
            _linker().add_object_file(llvm.ObjectFileRef.from_data(code))
            _linker().finalize_object()
        return partial(_call, _ENTRY(_linker().get_function_address(name)))


def _call(entry: Any, arguments: tuple[Any, ...]) -> Any:
    result, raised = ctypes.py_object(), ctypes.c_void_p()
    if entry(ctypes.byref(result), ctypes.byref(raised), arguments):
        pickled = _Raised.from_address(raised.value or 0)
        error, message, _ = pickle.loads(ctypes.string_at(pickled.data, pickled.size))
        raise error(*message)
    value = result.value
    ctypes.pythonapi.Py_DecRef(result)
    return value


def _spelled(kind: Any) -> Any:
    """A kind with nothing left out of its `repr`."""
    if isinstance(kind, tuple):
        return getattr(kind[0], "_fields", None), [_spelled(part) for part in kind]
    return kind


def _compile(compiled: Compiled, kind: Any, name: str) -> bytes:
    from .frontend import translate

    source, entry = translate(compiled, kind)
    module = llvm.parse_assembly(source)
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name == entry:
            symbol.name, symbol.linkage = name, "external"
        elif not symbol.is_declaration:
            symbol.linkage = "internal"
    machine = _target_machine()
    passes = llvm.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    # Such code would end the next process, which has no Numba, with no exception to catch.
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name.startswith(("numba", "NRT_")):
            raise TypeError(f"{compiled.function.__name__} needs Numba's {symbol.name} to run")
    return machine.emit_object(module)


@cache
def _processor() -> tuple[str, str, str]:
    """The one that Numba compiles for."""
    name = os.environ.get("NUMBA_CPU_NAME") or llvm.get_host_cpu_name()
    features = os.environ.get("NUMBA_CPU_FEATURES")
    if features is None:
        features = "" if name == "generic" else llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), name, features


def _target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, name, features = _processor()
    relocation = "static" if platform.machine() in ("x86_64", "AMD64") else "default"
    return llvm.Target.from_triple(triple).create_target_machine(
        name, features, opt=3, reloc=relocation, codemodel="jitdefault", jit=True
    )


@cache
def _linker() -> Any:
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())
