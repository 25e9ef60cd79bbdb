import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import crescent_core
from crescent_core._engine.compiler.cache import cached

pytestmark = pytest.mark.unchecked

CODE = bytes(range(256))
DAMAGE = {
    "empty": lambda stored: b"",
    "truncated": lambda stored: stored[:-1],
    "garbage": lambda stored: b"\x7fELF garbage" * 20,
    "a bit of the checksum": lambda stored: bytes([stored[0] ^ 1]) + stored[1:],
    "a bit of the code": lambda stored: stored[:-1] + bytes([stored[-1] ^ 1]),
}
PROGRAM = """
import sys
from crescent_core._engine.probe import piles
print(piles(), "numba" in sys.modules)
"""
PROBE = """
from crescent_core.cards import PILES
from .compiler import kernel

@kernel
def piles():
    return PILES
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "chosen"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user"))
    return tmp_path / "chosen" / "crescent"


def never():
    raise AssertionError("compiled again")


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_replaced(folder, damage):
    cached("name", lambda: b"old" + CODE)
    (folder / "name").write_bytes(DAMAGE[damage]((folder / "name").read_bytes()))
    assert cached("name", lambda: CODE) == CODE
    assert cached("name", never) == CODE


def test_one_kernels_file_does_not_pass_for_anothers(folder):
    cached("one", lambda: b"one")
    (folder / "one").rename(folder / "other")
    assert cached("other", lambda: CODE) == CODE


def test_a_folder_that_takes_no_file_is_passed_over(folder):
    (folder / "name").mkdir(parents=True)
    assert cached("name", lambda: CODE) == cached("name", never)
    assert [path.name for path in folder.iterdir()] == ["name"]


def test_with_no_folder_the_code_still_comes(folder, tmp_path):
    (tmp_path / "chosen").touch()
    (tmp_path / "user").touch()
    assert cached("name", lambda: CODE) == CODE


def test_workers_may_repair_a_file_at_once(folder):
    def damage_and_read(_):
        (folder / "name").write_bytes(b"garbage")
        return cached("name", lambda: CODE)

    folder.mkdir(parents=True)
    with ThreadPoolExecutor(8) as workers:
        assert set(workers.map(damage_and_read, range(200))) == {CODE}
    assert [path.name for path in folder.iterdir()] == ["name"]


def test_a_kernel_is_compiled_again_only_after_damage_or_an_edit_that_it_can_see(folder, tmp_path):
    def run():
        environment = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}
        command = [sys.executable, "-c", PROGRAM]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).strip()

    core, skipped = tmp_path / "crescent_core", shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(crescent_core.__file__).parent, core, ignore=skipped)
    (core / "_engine" / "probe.py").write_text(PROBE)
    assert run() == "16 True"
    (core / "_engine" / "dice.py").write_text((core / "_engine" / "dice.py").read_text() + "\n")
    assert run() == "16 False"
    (file,) = folder.iterdir()
    file.write_bytes(file.read_bytes()[:100])
    assert run() == "16 True"
    (core / "cards.py").write_text((core / "cards.py").read_text() + "PILES = 17\n")
    assert run() == "17 True"
