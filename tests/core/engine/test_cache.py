import errno
import multiprocessing
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import numba
import pytest
from numba.core import event
from numba.core.codegen import JITCPUCodegen

import crescent_core
from crescent_core._engine import compiler

DAMAGE = {
    "empty": lambda stored: b"",
    "truncated": lambda stored: stored[: len(stored) // 2],
    "garbage": lambda stored: b"garbage" * 20,
    "the index": lambda stored: stored.replace(numba.__version__.encode(), b"\xff" * 6),
    "the machine code": lambda stored: stored.replace(b"\x7fELF", b"\x7fELG"),
}
PROBE = """
from crescent_core.cards import PILES
from .compiler import kernel

piles = kernel(lambda: PILES)
print(piles())
"""


def double(number):
    return 2 * number


def compiles():
    """Whether a process that starts now has to compile."""
    compiler._compiled.cache_clear()
    with event.install_recorder("numba:compile") as recorder:
        assert compiler.kernel(double)(21) == 42
    return bool(recorder.buffer)


@pytest.fixture(autouse=True)
def chosen(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "chosen"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user"))
    monkeypatch.setattr(compiler, "_ENGINE", tmp_path / "engine")
    return tmp_path / "chosen"


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_replaced(chosen, damage):
    assert compiles()
    (file,) = chosen.glob("*/*")
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert [compiles(), compiles()] == [True, False]


@pytest.mark.parametrize(("blocked", "again"), [("chosen", 0), ("chosen user engine", 1)])
def test_a_folder_that_takes_no_file_is_passed_over(tmp_path, blocked, again):
    for name in blocked.split():
        (tmp_path / name).touch()
    assert [compiles(), compiles()] == [True, again]


def test_a_full_disk_costs_only_the_cache(chosen, monkeypatch):
    def refuse(*_paths):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "replace", refuse)
    assert [compiles(), compiles()] == [True, True]
    assert not list(chosen.glob("*/*"))


def test_code_with_bounds_checks_is_kept_apart(monkeypatch):
    assert compiles()
    with monkeypatch.context() as checked:
        checked.setattr(numba.config, "BOUNDSCHECK", not numba.config.BOUNDSCHECK)
        assert compiles()
    assert not compiles()


@pytest.mark.parametrize("other", ["processor", "python"])
def test_read_only_code_from_another_machine_does_not_hide_ours(chosen, monkeypatch, other):
    with monkeypatch.context() as elsewhere:
        if other == "processor":
            elsewhere.setattr(compiler, "_PROCESSOR", ("other", ""))
            elsewhere.setattr(JITCPUCodegen, "magic_tuple", lambda _: ("x", "other", ""))
        else:
            elsewhere.setattr(sys.implementation, "cache_tag", "cpython-399")
            elsewhere.setattr(sys, "abiflags", "other")
        assert compiles()
    replace = os.replace

    def refuse_in_chosen(draft, target):
        if Path(target).is_relative_to(chosen):
            raise OSError(errno.EROFS, "Read-only file system")
        replace(draft, target)

    monkeypatch.setattr(os, "replace", refuse_in_chosen)
    assert [compiles(), compiles()] == [True, False]


def test_the_programs_own_settings_stay():
    before = dict(vars(numba.config))
    assert compiles()
    assert vars(numba.config) == before


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_child_forked_while_a_thread_compiles_can_compile():
    compiling = threading.Event()

    class Watcher(event.Listener):
        def on_start(self, _event):
            compiling.set()

        def on_end(self, _event):
            pass

    thread = threading.Thread(target=compiles)
    child = multiprocessing.get_context("fork").Process(target=compiles, daemon=True)
    with event.install_listener("numba:compile", Watcher()):
        thread.start()
        assert compiling.wait(60)
        child.start()
        thread.join()
    child.join(60)
    assert child.exitcode == 0


def test_avx_can_be_switched_off():
    program = """
import numba, numpy
from crescent_core._engine.vectors import add, load, store
twice = numba.njit(lambda rows: store(rows, 0, add(load(rows, 0), load(rows, 1))))
twice(numpy.ones((2, 16), numpy.int16))
print(*twice.inspect_asm().values())
"""
    settings = os.environ | {"NUMBA_ENABLE_AVX": "0"}
    code = subprocess.check_output([sys.executable, "-c", program], env=settings, text=True)
    assert "add" in code
    assert "vpaddw" not in code


def test_copies_that_start_at_once_share_code_unless_one_has_an_edit(chosen, tmp_path):
    copies = [tmp_path / name / "crescent_core" for name in ("one", "other", "edited")]
    for core in copies:
        skipped = shutil.ignore_patterns("__pycache__")
        shutil.copytree(Path(crescent_core.__file__).parent, core, ignore=skipped)
        (core / "_engine" / "probe.py").write_text(PROBE)
    with (copies[2] / "cards.py").open("a") as cards:
        cards.write("PILES = 17\n")

    def start(core):
        command = [sys.executable, "-m", "crescent_core._engine.probe"]
        settings = os.environ | {"NUMBA_CACHE_DIR": str(chosen)}
        return subprocess.Popen(command, cwd=core.parent, env=settings, stdout=subprocess.PIPE)

    assert [int(run.communicate()[0]) for run in list(map(start, copies[:2]))] == [16, 16]
    assert len(list(chosen.glob("*/*"))) == 1
    assert int(start(copies[2]).communicate()[0]) == 17
