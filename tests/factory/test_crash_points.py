"""Every command that writes is cut short at each step at which it changes the folder."""

import errno
import itertools
import os
import resource
import shutil
from pathlib import Path

import pytest

from crescent_core.deals import deal
from crescent_core.errors import InputError
from pipeline._errors import CheckError
from pipeline._grading.levels import PACKS
from pipeline._store.store import Store
from tests.factory.stores import DEEPEN, NIGHT, STARVED, file_bytes, manifest
from tests.support.stored_rows import pack_rows, stored_rows

COMMANDS = {
    "first build": (None, "build --deals 8"),
    "larger build": ("build --per-level 1", "build --per-level 2"),
    "regenerate": ("build --deals 12", "build --deals 8 --regenerate"),
    "nightly": ("build --deals 8", NIGHT),
    "import": ("build --deals 4", "import boards.txt --publish"),
    "regrade": ("build --per-level 1", "regrade"),
    "deepen": (STARVED, DEEPEN),
}


@pytest.fixture(params=COMMANDS)
def line(request, crescent, data, recalibrate, tmp_path, monkeypatch):
    """A command, with the folder made ready for it."""
    monkeypatch.chdir(tmp_path)
    Path("boards.txt").write_text("\n".join(deal(1, number) for number in (5, 6, 7)))
    first, command = COMMANDS[request.param]
    data.mkdir()
    if first:
        crescent(first)
    if command == "regrade":
        recalibrate()
    return command


def seen_by_a_reader(data):
    try:
        store = Store(data)
    except (InputError, CheckError):
        return None
    return {pack: list(store.pack_rows(pack)) for pack in PACKS}


def lasting_state(data):
    """What tells two kills apart: an uncommitted release is thrown away, whatever it holds."""
    files = {name: text for name, text in file_bytes(data).items() if not name.endswith(".tmp")}
    for stage in (".staging/", ".regeneration/.staging/"):
        staged = [name for name in files if name.startswith(stage)]
        if staged and f"{stage}packs/manifest.json" not in files:
            files = {name: text for name, text in files.items() if name not in staged} | {
                stage: b""
            }
    return frozenset(files.items())


def test_a_kill_at_any_step_loses_nothing(crescent, data, line, tmp_path, monkeypatch):
    before, snapshots = seen_by_a_reader(data), {}

    def with_snapshot(change):
        def snapshot_first(path, *arguments, **options):
            if (state := lasting_state(data)) not in snapshots:
                snapshots[state] = shutil.copytree(data, tmp_path / f"killed-{len(snapshots)}")
            return change(path, *arguments, **options)

        return snapshot_first

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", with_snapshot(Path.replace))
        patch.setattr(Path, "unlink", with_snapshot(Path.unlink))
        patch.setattr(shutil, "rmtree", with_snapshot(shutil.rmtree))
        crescent(line)
    after = pack_rows(data)
    assert after != before
    for snapshot in snapshots.values():
        assert seen_by_a_reader(snapshot) in (before, after)
        crescent(line, data=snapshot)
        assert file_bytes(snapshot) == file_bytes(data)


def test_a_full_disk_at_any_step_loses_nothing(crescent, data, unbroken, tmp_path, monkeypatch):
    crescent("build --deals 8")
    expected = stored_rows(unbroken("build --deals 8", NIGHT))
    flushes, room = itertools.count(), None

    def flush_or_fail(_descriptor):
        if room is not None and next(flushes) >= room:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", flush_or_fail)
    for steps in range(0, 22, 3):
        copy = shutil.copytree(data, tmp_path / f"full-{steps}")
        flushes, room = itertools.count(), steps
        message = crescent(NIGHT, data=copy, status=1).err
        assert "No space left on device" in message
        assert "same command" in message
        room = None
        crescent(NIGHT, data=copy)
        assert stored_rows(copy) == expected
        assert not list(copy.rglob("*.tmp"))


def test_a_write_that_the_system_refuses_leaves_the_packs(crescent, data, unbroken):
    crescent("build --deals 8")
    expected, before = stored_rows(unbroken("build --deals 8", NIGHT)), manifest(data)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        message = crescent(NIGHT, status=1).err
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "File too large" in message
    assert manifest(data) == before
    crescent(NIGHT)
    assert stored_rows(data) == expected
