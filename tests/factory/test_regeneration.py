import shutil

import pytest

from tests.factory.stores import (
    NIGHT,
    edit_json,
    file_bytes,
    manifest,
    only_appended,
    sources,
    truncate,
)
from tests.support.stored_rows import pack_rows, stored_rows

REGENERATE = "build --regenerate --seed 2 --deals 8"


@pytest.fixture
def old(crescent, data):
    crescent("build --deals 8")
    return file_bytes(data / "packs")


def test_the_old_packs_are_kept_as_an_edition(crescent, data, old, unbroken):
    assert str(data / "editions" / "1") in crescent(REGENERATE).err
    assert file_bytes(data / "editions" / "1") == old
    assert stored_rows(data) == stored_rows(unbroken("build --seed 2 --deals 8"))
    assert manifest(data)["edition"] == 2
    crescent("verify")


def test_the_same_rows_again_leave_no_edition(crescent, data, old):
    before = file_bytes(data)
    crescent("build --regenerate --deals 8")
    assert file_bytes(data) == before


@pytest.mark.parametrize(
    "line", [NIGHT, "build --deals 12", "deepen", "regrade", "verify --repair"]
)
def test_no_other_command_finishes_a_stopped_one(crescent, data, old, stopped, graded, line):
    packed, deals = stored_rows(data)
    stopped(REGENERATE, after=5)
    assert stored_rows(data) == (packed, deals)
    crescent(line)
    assert only_appended(packed, data)
    assert "seed-2" not in sources(data)
    replaced = file_bytes(data / "packs")
    graded.clear()
    crescent(REGENERATE)
    assert (len(graded), sources(data)) == (3, ["seed-2"])
    assert file_bytes(data / "editions" / "1") == replaced
    assert not (data / ".regeneration").exists()


def test_another_regeneration_starts_afresh(crescent, data, old, stopped, unbroken):
    stopped(f"{REGENERATE} --redeals 3", after=2)
    crescent(REGENERATE)
    assert stored_rows(data) == stored_rows(unbroken("build --seed 2 --deals 8"))


def test_one_that_the_first_release_began_replaces_nothing(crescent, data, old, unbroken):
    packed, begun = pack_rows(data), unbroken("build --seed 2 --deals 4")
    shutil.rmtree(data / "deals")
    shutil.copytree(begun / "deals", data / "deals", ignore=shutil.ignore_patterns("spare"))
    plan = manifest(begun)["releases"][0]
    edit_json(data / "deals" / "journal.json", sharded=[], unfinished=plan, regenerating=True)
    crescent(NIGHT)
    assert only_appended(packed, data)
    assert sources(data) == ["seed-1", "night-2027-01-05"]


@pytest.mark.parametrize("line", [REGENERATE, "regrade"])
def test_no_kept_edition_is_written_over(crescent, data, old, recalibrate, line):
    """The first release counted from 1 again after a regeneration."""
    (data / "editions" / "1").mkdir(parents=True)
    (data / "editions" / "1" / "easy.parquet").write_text("older")
    recalibrate()
    crescent(line)
    assert file_bytes(data / "editions" / "1") == {"easy.parquet": b"older"}
    assert (file_bytes(data / "editions" / "2"), manifest(data)["edition"]) == (old, 3)


def test_damage_is_mended_before_the_shards_go(crescent, data, old):
    truncate(data / "packs" / "easy.parquet")
    (data / "packs" / "manifest.json").unlink()
    crescent(REGENERATE)
    assert file_bytes(data / "editions" / "1") == old


def test_packs_beyond_repair_are_kept_as_they_are(crescent, data, old):
    shutil.rmtree(data / "deals")
    truncate(data / "packs" / "easy.parquet")
    (data / "packs" / "manifest.json").unlink()
    damaged = file_bytes(data / "packs")
    crescent(REGENERATE)
    assert file_bytes(data / "editions" / "1") == damaged
    crescent("verify")


@pytest.mark.parametrize("file", ["easy.parquet", "manifest.json"])
def test_verify_tells_of_later_damage_to_a_kept_edition(crescent, data, old, file):
    crescent(REGENERATE)
    truncate(path := data / "editions" / "1" / file)
    assert str(path) in crescent("verify", status=1).err
    path.unlink()
    assert f"{path} is missing" in crescent("verify --repair", status=1).err
    (data / "editions" / "1.damaged").touch()
    crescent("verify")


def test_regenerate_replaces_everything_of_ours_and_nothing_else(crescent, data, unbroken):
    crescent("build --deals 8")
    crescent(NIGHT)
    (data / "deals" / "mine").mkdir()
    crescent("build --regenerate --deals 2 --redeals 3")
    assert stored_rows(data) == stored_rows(unbroken("build --deals 2 --redeals 3"))
    assert (data / "deals" / "mine").is_dir()


@pytest.mark.grader(1)
def test_a_regeneration_that_cannot_start_or_end_keeps_the_packs(
    crescent, data, recalibrate_grader_1
):
    crescent("build --deals 8")
    before = file_bytes(data)
    assert "calibrate" in crescent("build --regenerate --redeals 7", status=2).err
    assert file_bytes(data) == before
    packed = pack_rows(data)
    recalibrate_grader_1(empty="easy")
    calibration = {name: text for name, text in file_bytes(data).items() if name not in before}
    assert "promise of medium" in crescent("build --regenerate --deals 60", status=1).err
    assert file_bytes(data).items() - before.items() == set(calibration.items())
    crescent(NIGHT)
    assert only_appended(packed, data)
