"""What is particular to folders whose levels are aimed."""

import shutil
import signal

import polars as pl
import pytest

import pipeline
from crescent_core import deal
from pipeline._factory import run as factory_run
from pipeline._grading.levels import LEVELS, PACKS
from pipeline._jobs.stops import Stopped
from tests.support.stored_rows import pack_rows, shard_rows


def boards(data, pack):
    return [row["board"] for row in pipeline.read_pack(pack, data)]


def stored(data):
    return pipeline.scan(data).collect().sort("source", "number")


def test_every_deal_is_published_and_any_stays_the_plain_stream(crescent, data):
    crescent("build --seed 1 --deals 8")
    rows = stored(data)
    assert rows["pack"].to_list() == [*PACKS, *PACKS]
    assert boards(data, "any") == [deal(1, 4), deal(1, 8)]
    for row in rows.iter_rows(named=True):
        assert (row["aim"] is None) == (row["pack"] == "any")
        assert row["board"] == deal(1, row["candidate"] or row["number"], difficulty=row["aim"])


def test_moving_on_refills_the_levels_and_then_a_build_can_grow(crescent, data):
    crescent("build --seed 1 --per-level 2 --grader 1")
    before = boards(data, "any")
    moved = crescent("regrade --grader 3")
    assert "2 in easy, 2 in medium, 2 in hard" in moved.err
    assert "easy stays at 2" in moved.err
    assert boards(data, "any") == before
    assert all(row["aim"] for level in LEVELS for row in pipeline.read_pack(level, data))
    assert "Nothing to change" in crescent("regrade").err
    crescent("build --seed 1 --per-level 3")
    assert [len(boards(data, pack)) for pack in PACKS] == [3, 3, 3, 3]
    crescent("verify")


def test_plain_deals_that_were_never_published_do_not_take_the_turns_of_aimed_ones(
    crescent, data, stopped, unbroken
):
    lines = ("build --deals 4 --grader 1", "regrade --grader 3", "build --deals 8")
    crescent(lines[0])
    stopped("build --deals 8", after=3)
    crescent("build --deals 4")
    for line in lines[1:]:
        crescent(line)
    assert stored(data).equals(stored(unbroken(*lines)))


def test_lost_shards_are_dealt_again_as_they_were_under_earlier_bands(crescent, data, recalibrate):
    crescent("build --seed 1 --deals 8")
    recalibrate()
    assert "2 in hard" in crescent("regrade").err
    assert all(88 <= row["difficulty"] <= 94 for row in pipeline.read_pack("hard", data))
    before = stored(data)
    assert before["pack"].null_count() == 2
    for shard in (data / "deals").glob("*/*.parquet"):
        shard.write_bytes(b"")
    shutil.rmtree(data / "deals" / "spare")
    (data / "packs" / "hard.parquet").unlink()
    crescent("verify --repair")
    assert stored(data).equals(before)


def test_and_under_a_manifest_that_was_rebuilt_from_the_packs(crescent, data):
    crescent("nightly --date 2027-01-05 --deals 4 --daily today")
    before = shard_rows(data)
    shutil.rmtree(data / "deals" / "spare")
    (data / "packs" / "manifest.json").unlink()
    crescent("verify --repair")
    for shard in data.glob("deals/*/*.parquet"):
        shard.unlink()
    crescent("verify --repair")
    assert shard_rows(data) == before


def test_a_refill_that_is_stopped_changes_nothing_and_goes_on(
    crescent, data, recalibrate, monkeypatch
):
    crescent("build --seed 1 --deals 8")
    recalibrate()
    before, complete, dealt = stored(data), factory_run.complete, []

    def stop_at_the_second(effort, task):
        dealt.append(task.row["number"])
        if len(dealt) == 2:
            raise Stopped(signal.SIGINT)
        return complete(effort, task)

    monkeypatch.setattr(factory_run, "complete", stop_at_the_second)
    crescent("regrade", status=128 + signal.SIGINT)
    assert stored(data).equals(before)
    crescent("verify")
    crescent("regrade")
    assert (dealt, len(boards(data, "hard"))) == ([1, 2, 2], 2)


def test_aimed_deals_cannot_go_back_to_a_grader_that_knows_none(crescent):
    crescent("build --seed 1 --deals 4")
    assert "--regenerate --grader 2" in crescent("regrade --grader 2", status=2).err


def test_imported_hint_wins_are_thinned_to_mediums_rate(crescent, data, tmp_path, unbroken):
    won = [row for row in pack_rows(unbroken("build --deals 48"))["medium"] if row["hint_won"]]
    (file := tmp_path / "own.txt").write_text("\n".join(row["board"] for row in won))
    crescent("import --publish", file)
    assert (len(won), len(boards(data, "medium"))) == (4, 3)


def test_kept_deals_are_those_that_deal_prints_and_stand_in_no_pack(crescent, data):
    crescent("build --seed 1 --deals 4")
    printed = crescent("deal --difficulty 30 --count 4").out.split()
    crescent("deal --difficulty 30 --count 2 --keep")
    crescent("deal --difficulty 30 --count 4 --keep")
    assert "Nothing to add" in crescent("deal --difficulty 30 --count 3 --keep").err
    kept = stored(data).filter(pl.col("pack").is_null())
    assert (kept["board"].to_list(), set(kept["aim"])) == (printed, {30})
    crescent("verify")


@pytest.mark.parametrize("old", [1, 2])
def test_an_older_grader_keeps_no_aimed_deals(crescent, old):
    crescent(f"build --seed 1 --deals 4 --grader {old}")
    assert "stores no aimed deals" in crescent("deal --difficulty 30 --keep", status=2).err
