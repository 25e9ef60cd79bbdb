"""Every command that writes is cut short at each step at which it changes the folder."""

import errno
import itertools
import resource
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest

from crescent_core.deals import deal
from crescent_core.errors import InputError
from pipeline._grading.levels import PACKS
from pipeline._store.folder import open_folder
from pipeline._store.writer import holding
from tests.factory.steps import before_each_step
from tests.factory.stores import (
    BUILD,
    LINEUP,
    MOVE_HARD,
    NIGHT,
    REGENERATE,
    file_bytes,
    manifest,
)
from tests.releases.cases import Case
from tests.support.stored_rows import logged_rows, read_rows

EXPORT = f"export --format json --out export.json {LINEUP}"
FURTHER_LEVEL = "calibrate --band expert=97..100"
FULL_NIGHT = "nightly --date 2027-01-05 --per-level any=1,expert=1 --daily days"

# By name: what makes the folder ready, and last the command that is cut short.
COMMANDS = {
    "first build": [BUILD],
    "larger build": ["build --per-level 1", "build --per-level 2"],
    "regenerate": [BUILD, REGENERATE],
    "nightly": [BUILD, FURTHER_LEVEL, f"{EXPORT} --daily days", FULL_NIGHT],
    "import": [BUILD, "import boards.txt --publish"],
    "regrade": [BUILD, MOVE_HARD, "regrade"],
    "withdraw": [BUILD, EXPORT, "withdraw easy:1"],
    "collect": [BUILD, "collect few hard:1 easy:2 --replace"],
    "calibrate": [BUILD, MOVE_HARD],
    "export": [BUILD, EXPORT],
    "upgrade of format 1": ["format-1/editions", EXPORT],
    "upgrade of format 2": ["format-2/killed-publishing", NIGHT],
    "upgrade of format 3": ["format-3/editions", EXPORT],
}


@pytest.fixture
def prepared(crescent, data, tmp_path, monkeypatch):
    """Make the folder ready for one of the commands, and give its line."""
    monkeypatch.chdir(tmp_path)

    def prepare(name):
        *earlier, line = COMMANDS[name]
        if name == "import":
            boards = (deal(1, number, difficulty=75) for number in (5, 6, 7))
            Path("boards.txt").write_text("\n".join(boards))
        for each in earlier:
            Case.named(each).copy_to(data) if each.startswith("format") else crescent(each)
        data.mkdir(exist_ok=True)
        return line

    return prepare


def seen_by_a_reader(data):
    try:
        folder = open_folder(data)
    except InputError:
        return None
    deals = folder.deals.collect().sort("id").rows()
    return deals, folder.collections, folder.calendar, folder.grader


def lasting_files(data):
    """An earlier Crescent's journal holds only unfinished work."""
    return {name: text for name, text in file_bytes(data).items() if "journal" not in name}


def run_again(crescent, line, data):
    crescent(line, data=data)
    if line == EXPORT:  # Once its lineup is recorded, it leaves the spare to the next writer.
        with holding(data):
            pass


@pytest.mark.parametrize("name", COMMANDS)
def test_a_kill_at_any_step_loses_nothing(crescent, data, prepared, tmp_path, name):
    line, snapshots = prepared(name), {}
    before = seen_by_a_reader(data)

    def take_snapshot():
        files = (path for path in data.rglob("*") if path.is_file() and path.suffix != ".tmp")
        state = frozenset((path, path.read_bytes()) for path in files)
        if state not in snapshots:
            snapshots[state] = shutil.copytree(data, tmp_path / f"killed-{len(snapshots)}")

    with before_each_step(take_snapshot):
        crescent(line)
    after = seen_by_a_reader(data)
    assert after != before
    assert len(snapshots) > 2
    for snapshot in snapshots.values():
        assert seen_by_a_reader(snapshot) in (before, after), snapshot
        for pack in PACKS:  # Other programs must never meet half a file.
            if (snapshot / "packs" / f"{pack}.parquet").exists():
                read_rows(snapshot / "packs" / f"{pack}.parquet")
        run_again(crescent, line, snapshot)
        assert lasting_files(snapshot) == lasting_files(data), snapshot
        assert {path.name for path in snapshot.glob("work/*")} <= {"stand-ins.jsonl"}, snapshot


@pytest.mark.parametrize("name", COMMANDS)
def test_a_full_disk_loses_nothing(crescent, data, prepared, tmp_path, name):
    """Each run has room for more files than the last, and goes on from what that has left."""
    line = prepared(name)
    before = seen_by_a_reader(data)
    crescent(line, data=(roomy := shutil.copytree(data, tmp_path / "roomy")))
    after, replace = seen_by_a_reader(roomy), Path.replace
    for room in (0, 3, 7, 99):
        files = itertools.count()

        def replace_or_fail(source, target, files=files, room=room):
            if next(files) >= room:
                raise OSError(errno.ENOSPC, "No space left on device", str(target))
            return replace(source, target)

        with patch.object(Path, "replace", replace_or_fail):
            outcome = crescent(line, status=None)
        assert not list(data.rglob("*.tmp"))
        if outcome.status == 0:
            break
        assert "No space left on device" in outcome.err
        assert seen_by_a_reader(data) in (before, after)
    assert room > 0
    run_again(crescent, line, data)
    assert lasting_files(data) == lasting_files(roomy)


def test_a_write_that_the_system_refuses_leaves_the_packs(crescent, data, unbroken, monkeypatch):
    # Python 3.11 would keep the bytecode that the limit has cut short.
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    crescent(BUILD)
    expected, before = unbroken(BUILD, NIGHT), manifest(data)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        message = crescent(NIGHT, status=1).err
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "File too large" in message
    assert "same command" in message
    assert manifest(data) == before
    crescent(NIGHT)
    assert logged_rows(data) == logged_rows(expected)
