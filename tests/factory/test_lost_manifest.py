"""No command replaces rows that the manifest does not account for, and a repair finds them."""

import shutil
from pathlib import Path

import pytest

from tests.factory.stores import (
    NEXT_NIGHT,
    NIGHT,
    drop_spare,
    edit_json,
    edit_release,
    file_bytes,
    keep_packs_only,
    manifest_content,
    only_appended,
    truncate,
)
from tests.support.stored_rows import pack_rows, shard_rows, stored_rows

ROOT = Path(__file__).parents[2]
WRITERS = [NIGHT, NEXT_NIGHT, "build", "deepen", "regrade"]
LEFT = {"everything": lambda _: None, "no spare": drop_spare, "packs alone": keep_packs_only}


def refused_by_all(crescent, data):
    before = file_bytes(data)
    for line in (*WRITERS, "verify"):
        assert "verify --repair" in crescent(line, status=1).err
    assert file_bytes(data) == before


def test_a_night_run_again_on_the_tracked_packs_without_their_manifest(crescent, data, monkeypatch):
    shutil.copytree(ROOT / "data" / "packs", data / "packs")
    crescent(night := f"{NIGHT} --deals 8")
    before = file_bytes(data)
    (data / "packs" / "manifest.json").unlink()
    assert "manifest.json is missing" in crescent(night, status=1).err
    monkeypatch.setattr("pipeline._recovery.verification._deal_faults", lambda *_: ())
    crescent("verify --repair")
    assert file_bytes(data) == before


@pytest.mark.parametrize(
    ("left", "slip"), [*((left, Path.unlink) for left in LEFT), ("everything", truncate)]
)
def test_a_lost_manifest_is_rebuilt(crescent, data, tmp_path, unbroken, left, slip):
    others = shard_rows(unbroken("build --deals 11"))[8:]
    (boards := tmp_path / "boards.txt").write_text("\n".join(row["board"] for row in others))
    for line in ("build --per-level 2", NIGHT, f"import {boards} --publish"):
        crescent(line)
    LEFT[left](data)
    rows, before = stored_rows(data), manifest_content(data)
    slip(data / "packs" / "manifest.json")
    refused_by_all(crescent, data)
    crescent("verify --repair")
    unknown = {} if left == "everything" else {"solver_version": 0}
    assert manifest_content(data) == before | {
        "releases": [r | unknown for r in before["releases"]]
    }
    assert stored_rows(data) == rows
    crescent(NEXT_NIGHT)
    assert only_appended(rows[0], data)


@pytest.mark.parametrize("left", LEFT)
def test_an_older_manifest_cuts_no_pack_short(crescent, data, left):
    crescent("build --deals 8")
    older = (data / "packs" / "manifest.json").read_bytes()
    crescent(NIGHT)
    LEFT[left](data)
    rows = stored_rows(data)
    (data / "packs" / "manifest.json").write_bytes(older)
    refused_by_all(crescent, data)
    crescent("verify --repair")
    assert stored_rows(data) == rows
    assert "already published" in crescent(NIGHT).err


@pytest.mark.parametrize("slip", ["deleted", "older"])
def test_the_whole_packs_folder_comes_back(crescent, data, tmp_path, slip):
    crescent("build --deals 8")
    shutil.copytree(data / "packs", tmp_path / "older")
    crescent(NIGHT)
    before = file_bytes(data)
    shutil.rmtree(data / "packs")
    if slip == "older":
        shutil.copytree(tmp_path / "older", data / "packs")
    refused_by_all(crescent, data)
    crescent("verify --repair")
    assert file_bytes(data) == before


def test_a_spare_that_the_first_release_left_behind_loses_no_later_night(crescent, data, tmp_path):
    crescent("build --deals 8")
    shutil.copytree(data / "deals" / "spare", tmp_path / "spare")
    crescent(NIGHT)
    drop_spare(data)
    shutil.copytree(tmp_path / "spare", data / "deals" / "spare")
    crescent("verify")
    rows = stored_rows(data)
    (data / "packs" / "manifest.json").unlink()
    crescent("verify --repair")
    assert stored_rows(data) == rows


def test_no_manifest_is_made_up_for_damaged_packs(crescent, data):
    crescent("build --deals 8")
    keep_packs_only(data)
    truncate(data / "packs" / "easy.parquet")
    (data / "packs" / "manifest.json").unlink()
    before = file_bytes(data)
    assert "do not say what it was" in crescent("verify --repair", status=1).err
    assert file_bytes(data) == before


@pytest.mark.parametrize("left", ["everything", "packs alone"])
@pytest.mark.parametrize(
    "change",
    [{"deals": 12}, {"per_level": 2}, {"publish": False}, {"seed": 2}, {"source": "seed-2"}],
    ids=str,
)
def test_an_edited_release_is_found_and_drops_no_deal(crescent, data, left, change):
    crescent("build --deals 24")
    LEFT[left](data)
    before = file_bytes(data)
    edit_release(data, 0, **change)
    edited = file_bytes(data)
    for line in ("verify", "regrade", NIGHT):
        assert "manifest.json" in crescent(line, status=1).err
    assert file_bytes(data) == edited
    if left == "everything":
        crescent("verify --repair")
        assert file_bytes(data) == before


def test_too_few_deals_are_put_right_from_the_shards(crescent, data):
    crescent("build --deals 24")
    drop_spare(data)
    before = manifest_content(data)
    edit_release(data, 0, deals=12)
    crescent("verify --repair")
    assert manifest_content(data) == before


@pytest.mark.parametrize("name", ["packs/manifest.json", "deals/journal.json"])
def test_edited_settings_are_found_and_put_back(crescent, data, name):
    crescent("build --deals 8")
    before = file_bytes(data)
    edit_json(data / name, nodes=5)
    assert name in crescent("verify", status=1).err
    crescent("verify --repair")
    assert file_bytes(data) == before


@pytest.mark.parametrize("deals", [4, 12])
def test_a_pack_of_another_run_is_set_aside_and_not_lost(crescent, data, unbroken, deals):
    crescent("build --deals 8")
    packed = pack_rows(data)
    foreign = unbroken(f"build --seed 2 --deals {deals}") / "packs" / "any.parquet"
    shutil.copy(foreign, data / "packs")
    crescent("verify --repair")
    assert pack_rows(data) == packed
    assert list(file_bytes(data / "set-aside").values()) == [foreign.read_bytes()]
