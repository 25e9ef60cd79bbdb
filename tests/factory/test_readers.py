"""A reader gets one whole release, whatever is published while it reads."""

import shutil
import threading
from pathlib import Path

import pytest

import pipeline
from pipeline._cli.app import run
from pipeline._grading.levels import PACKS
from pipeline._recovery.diagnosis import diagnose
from pipeline._store import store as reader
from pipeline._store.lock import is_held
from pipeline._store.publisher import holding
from pipeline._store.store import Store, read_whole
from tests.factory.stores import NIGHT, file_bytes
from tests.support.stored_rows import pack_rows, shard_rows

EDITIONS = ["regrade", "build --regenerate --seed 2 --deals 8"]


@pytest.fixture(autouse=True)
def ready(crescent, recalibrate):
    crescent("build --deals 12")
    recalibrate()


def once(monkeypatch, owner, name, action):
    """Let `action` happen just after the first call of a function."""
    original = getattr(owner, name)

    def call(*arguments, **options):
        monkeypatch.setattr(owner, name, original)
        result = original(*arguments, **options)
        action()
        return result

    monkeypatch.setattr(owner, name, call)


def export(data, out):
    assert run(["export", "--data", str(data), "--format", "jsonl", "--out", str(out)]) == 0
    return out.read_bytes()


@pytest.mark.parametrize("line", [*EDITIONS, NIGHT])
def test_an_export_ends_with_the_release_that_it_began(crescent, data, tmp_path, monkeypatch, line):
    before = export(data, tmp_path / "out")
    once(monkeypatch, Store, "pack_rows", lambda: crescent(line))
    assert export(data, tmp_path / "out") == before != export(data, tmp_path / "later")


@pytest.mark.parametrize("line", EDITIONS)
def test_an_export_at_any_step_of_publishing_is_whole(crescent, data, tmp_path, monkeypatch, line):
    before, seen, replace = export(data, tmp_path / "out"), [], Path.replace

    def replace_and_export(source, target):
        replace(source, target)
        if target.is_relative_to(data):
            seen.append(export(data, tmp_path / "out"))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace_and_export)
        crescent(line)
    assert set(seen) == {before, export(data, tmp_path / "out")}


def test_an_edition_between_the_manifest_and_the_packs_is_taken_whole(crescent, data, monkeypatch):
    once(monkeypatch, reader, "_read_head", lambda: crescent("regrade"))
    store = Store(data)
    assert store.manifest.edition == 2
    assert {pack: list(store.pack_rows(pack)) for pack in PACKS} == pack_rows(data)


def test_rows_asked_for_in_python_stay_those_of_their_release(crescent, data):
    before, rows = pack_rows(data)["hard"], pipeline.read_pack("hard", data)
    crescent("regrade")
    assert list(rows) == before != pack_rows(data)["hard"]


@pytest.mark.parametrize("line", EDITIONS)
def test_shards_are_read_again_after_a_new_edition(crescent, data, monkeypatch, line):
    once(monkeypatch, Store, "scan_deals", lambda: crescent(line))
    edition, rows = read_whole(data, lambda s: (s.manifest.edition, s.scan_deals().collect()))
    assert (edition, rows.sort("source", "number").to_dicts()) == (2, shard_rows(data))


@pytest.mark.parametrize("line", [*EDITIONS, NIGHT])
def test_a_release_that_comes_meanwhile_is_no_fault(crescent, data, line):
    store = Store(data, check=False)
    crescent(line)
    assert diagnose(store) == []


def test_asking_for_the_lock_writes_nothing_and_turns_no_run_away(data, tmp_path):
    clone = shutil.copytree(data / "packs", tmp_path / "clone" / "packs").parent
    assert (is_held(clone), [path.name for path in clone.iterdir()]) == (False, ["packs"])
    done, before = threading.Event(), file_bytes(data)

    def keep_asking():
        while not done.wait(0.0001):
            is_held(data)

    (asker := threading.Thread(target=keep_asking)).start()
    try:
        for _ in range(20):
            with holding(data):
                assert is_held(data)
    finally:
        done.set()
        asker.join()
    assert (is_held(data), file_bytes(data)) == (False, before)
