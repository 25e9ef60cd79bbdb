"""`build --regenerate` and `regrade`: each begins a new edition, and keeps the old one."""

import shutil

import pytest

import pipeline
from tests.factory.stores import (
    BUILD,
    LINEUP,
    MOVE_HARD,
    NIGHT,
    REGENERATE,
    copy_over,
    file_bytes,
    id_at,
    keep_packs_only,
    manifest,
    only_appended,
    seen,
    sources,
    truncate,
)
from tests.support.stored_rows import pack_rows


@pytest.fixture(autouse=True)
def old(crescent, data):
    crescent(BUILD)
    return file_bytes(data / "packs")


def test_the_old_packs_are_kept_as_an_edition(crescent, data, old, unbroken, tmp_path):
    before = seen(data)
    assert str(data / "editions" / "1") in crescent(REGENERATE).err
    assert file_bytes(data / "editions" / "1") == old
    assert pack_rows(data) == pack_rows(unbroken("build --seed 2 --deals 8"))
    assert (manifest(data)["edition"], len(seen(data))) == (2, 8)
    crescent("verify")
    copy_over(data / "editions" / "1", tmp_path / "kept" / "packs")
    assert seen(tmp_path / "kept") == before


@pytest.mark.parametrize("line", ["build --regenerate --deals 8", "regrade"])
def test_the_same_rows_again_leave_no_edition(crescent, data, line):
    before = file_bytes(data)
    assert "Nothing to change" in crescent(line).err
    assert file_bytes(data) == before


def test_regrade_sorts_the_stored_deals_and_refills_the_packs(crescent, data, graded):
    crescent(MOVE_HARD)
    before, ids = pack_rows(data), {row["id"] for row in seen(data)}
    graded.clear()
    crescent("regrade")
    after = pack_rows(data)
    assert [task.target for task in graded] == ["hard", "hard"]
    assert [90 <= row["difficulty"] <= 96 for row in after["hard"]] == [True, True]
    for pack in ("easy", "medium", "any"):
        assert [row["id"] for row in after[pack]] == [row["id"] for row in before[pack]]
    assert ids < {row["id"] for row in seen(data)}
    crescent("verify")
    crescent("build --deals 12")
    assert [len(rows) for rows in pack_rows(data).values()] == [3, 3, 3, 3]


@pytest.mark.parametrize("line", ["regrade", "build --regenerate --deals 12"])
def test_withdrawals_stay_and_the_lineup_waits_for_the_next_export(crescent, data, tmp_path, line):
    crescent(f"export --format json {LINEUP} --out", tmp_path / "old.json")
    crescent("collect few easy:1")
    crescent("withdraw", out := id_at(data, "any", 1))
    crescent(MOVE_HARD)
    crescent(line)
    assert [row["id"] for row in seen(data) if row["withdrawn"]] == [out]
    assert {(row["number"], row["date"]) for row in seen(data)} == {(None, None)}
    assert ("few" in crescent("collect --list").out) == (line == "regrade")
    crescent("export --format json --out", tmp_path / "new.json")
    assert "2027-01-04" in {row["date"] for row in seen(data)}


@pytest.mark.parametrize("line", [NIGHT, "build --deals 12", "verify --repair"])
def test_no_other_command_finishes_a_stopped_one(crescent, data, stopped, graded, line):
    before = pack_rows(data)
    stopped(REGENERATE, after=5)
    crescent(line)
    assert only_appended(before, data)
    assert "seed-2" not in sources(data)
    replaced = file_bytes(data / "packs")
    graded.clear()
    crescent(REGENERATE)
    assert (len(graded), sources(data)) == (3, ["seed-2"])
    assert file_bytes(data / "editions" / "1") == replaced


def test_another_regeneration_starts_afresh(crescent, data, stopped, unbroken):
    stopped(f"{REGENERATE} --redeals 3", after=1)
    crescent(REGENERATE)
    assert pack_rows(data) == pack_rows(unbroken("build --seed 2 --deals 8"))


def test_a_build_that_was_stopped_ends_with_its_edition(crescent, data, stopped, tmp_path):
    stopped("build --deals 12", after=1)
    backup = shutil.copytree(data, tmp_path / "backup")
    crescent(REGENERATE)
    copy_over(backup, data)
    crescent(NIGHT)
    assert sources(data) == ["seed-2", "night-2027-01-05"]


def test_one_that_cannot_start_keeps_the_packs(crescent, data):
    before = file_bytes(data)
    assert "calibrate" in crescent("build --regenerate --redeals 7", status=2).err
    assert file_bytes(data) == before


@pytest.mark.parametrize("line", [REGENERATE, "regrade"])
def test_no_kept_edition_is_written_over(crescent, data, line):
    """The first release counted from 1 again after a regeneration."""
    (data / "editions" / "1").mkdir(parents=True)
    (data / "editions" / "1" / "easy.parquet").write_text("older")
    crescent(MOVE_HARD)
    old = file_bytes(data / "packs")
    crescent(line)
    assert file_bytes(data / "editions" / "1") == {"easy.parquet": b"older"}
    assert (file_bytes(data / "editions" / "2"), manifest(data)["edition"]) == (old, 3)


def test_nor_in_a_folder_that_was_begun_again(crescent, data, old):
    crescent(REGENERATE)
    for part in ("packs", "spare"):
        shutil.rmtree(data / part)
    crescent("build --deals 4")
    crescent(REGENERATE)
    assert file_bytes(data / "editions" / "1") == old
    crescent("verify")


def test_damage_is_mended_before_the_edition_is_kept(crescent, data, old):
    truncate(data / "packs" / "easy.parquet")
    truncate(next(data.glob("packs/log/*.parquet")))
    (data / "packs" / "manifest.json").unlink()
    crescent(REGENERATE)
    assert file_bytes(data / "editions" / "1") == old


def test_a_folder_beyond_repair_is_not_written_over(crescent, data):
    keep_packs_only(data)
    truncate(table := next(data.glob("packs/log/*.parquet")))
    damaged = file_bytes(data)
    assert table.name in crescent(REGENERATE, status=1).err
    assert file_bytes(data) == damaged


@pytest.mark.parametrize(
    "file", ["easy.parquet", "manifest.json", "log/*.parquet", "log/*2-*.json"]
)
def test_verify_tells_of_later_damage_to_a_kept_edition(crescent, data, file):
    crescent(REGENERATE)
    truncate(next(data.glob(f"editions/1/{file}")))
    assert str(data / "editions" / "1") in crescent("verify --repair", status=1).err
    (data / "editions" / "1.damaged").touch()
    crescent("verify")
    assert len(list(pipeline.read_pack("easy", data))) == 2
