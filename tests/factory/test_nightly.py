import signal
import time

import pytest

from crescent_core.deals import deal
from pipeline._factory import releases
from pipeline._factory import run as factory_run
from pipeline._grading.aimed_grader import AimedGrader
from pipeline._store.store import Store
from tests.factory.stores import (
    NEXT_NIGHT,
    NIGHT,
    edit_json,
    file_bytes,
    keep_packs_only,
    manifest,
    only_appended,
    sources,
)
from tests.support.stored_rows import pack_rows, shard_rows, stored_rows

real_deal_of = AimedGrader.deal_of
NIGHT_SEED = 9_000_000_020_270_105


@pytest.fixture
def out_of_time(crescent, monkeypatch):
    """Run a command whose deadline comes in the middle of its sixth deal."""

    def run(line):
        complete, started = factory_run.complete, []

        def endless_sixth(*arguments):
            started.append(arguments)
            if len(started) == 6:
                signal.setitimer(signal.ITIMER_REAL, 0.01)
                time.sleep(60)
            return complete(*arguments)

        with monkeypatch.context() as patch:
            patch.setattr(factory_run, "complete", endless_sixth)
            return crescent(f"{line} --minutes 30")

    return run


def test_the_date_picks_the_deals_even_in_an_empty_folder(crescent, data):
    crescent(NIGHT)
    for row in shard_rows(data):
        number = row["candidate"] or row["number"]
        assert row["board"] == deal(NIGHT_SEED, number, difficulty=row["aim"])
    assert [row["number"] for row in pack_rows(data)["any"]] == [4, 8, 12]


@pytest.mark.parametrize("shards", ["kept", "deleted"])
def test_a_night_only_appends(crescent, data, shards):
    crescent("build --per-level 2")
    if shards == "deleted":
        keep_packs_only(data)
    before = pack_rows(data)
    log = crescent(NIGHT)
    assert only_appended(before, data)
    assert manifest(data)["releases"][1]["packs"]["any"] == {"first": 3, "count": 3}
    assert Store(data).has_every_shard == (shards == "kept")
    assert not {"\x1b", "\r"} & set(log.out + log.err)
    crescent("verify")


def test_a_published_date_adds_nothing_whatever_its_size(crescent, data):
    crescent(NIGHT)
    before = file_bytes(data)
    assert "already published" in crescent(f"{NIGHT} --deals 500").err
    assert file_bytes(data) == before


def test_a_deal_that_comes_twice_is_published_once(crescent, data):
    crescent(f"build --seed {NIGHT_SEED} --deals 8")
    crescent(NIGHT)
    ids = [row["id"] for rows in pack_rows(data).values() for row in rows]
    assert len(ids) == len(set(ids))
    assert [row["number"] for row in pack_rows(data)["any"]] == [4, 8, 12]


def test_a_night_keeps_to_the_folders_rules_and_thresholds(crescent, data, recalibrate):
    crescent("build --deals 1 --redeals 3")
    crescent(f"{NIGHT} --deals 1")
    assert {row["redeals"] for row in shard_rows(data)} == {3}
    crescent("build --deals 4 --regenerate")
    calibration = manifest(data)["calibration"]
    recalibrate()
    assert "keeps its thresholds" in crescent(NIGHT).err
    assert manifest(data)["calibration"] == calibration
    crescent("verify")


def test_out_of_time_publishes_nothing_and_the_next_run_finishes_that_date_first(
    crescent, data, out_of_time, graded, unbroken
):
    crescent("build --deals 8")
    before = file_bytes(data / "packs")
    assert "night-2027-01-05 is not published" in out_of_time(NIGHT).err
    assert file_bytes(data / "packs") == before
    assert "8 in shards" in crescent("verify").out
    graded.clear()
    crescent(NEXT_NIGHT)
    assert len(graded) == 7 + 12
    assert file_bytes(data / "packs") == file_bytes(
        unbroken("build --deals 8", NIGHT, NEXT_NIGHT) / "packs"
    )


def test_a_date_is_remembered_even_if_no_time_was_left_to_start_it(crescent, data):
    crescent("build --deals 4")
    crescent(f"{NIGHT} --minutes 1e-9")
    assert sources(data) == ["seed-1"]
    crescent(NEXT_NIGHT)
    assert sources(data) == ["seed-1", "night-2027-01-05", "night-2027-01-06"]


def test_an_unfinished_date_can_be_made_smaller(crescent, data, out_of_time, unbroken):
    out_of_time(NIGHT)
    crescent(f"{NIGHT} --deals 3")
    assert stored_rows(data) == stored_rows(unbroken(f"{NIGHT} --deals 3"))


def test_two_solvers_are_not_mixed_in_one_night(crescent, out_of_time, graded, monkeypatch):
    out_of_time(NIGHT)
    monkeypatch.setattr(releases, "SOLVER_VERSION", 99)
    graded.clear()
    assert "Another solver" in crescent(NIGHT).err
    assert len(graded) == 12


@pytest.mark.grader(1)
def test_a_broken_promise_publishes_nothing_and_does_not_block_later_nights(
    crescent, data, recalibrate_grader_1
):
    recalibrate_grader_1(empty="easy")
    crescent("build --deals 1")
    before = file_bytes(data / "packs")
    assert "promise of medium is broken" in crescent(f"{NIGHT} --deals 32", status=1).err
    assert file_bytes(data / "packs") == before
    crescent(f"{NEXT_NIGHT} --deals 1")
    assert sources(data) == ["seed-1", "night-2027-01-06"]


def test_nor_does_a_level_for_which_no_aimed_deal_is_found(crescent, data, monkeypatch):
    crescent("build --deals 4")
    with monkeypatch.context() as patch:
        patch.setattr(AimedGrader, "deal_of", real_deal_of)
        patch.setattr(AimedGrader, "_first_clear", lambda *_: None)
        assert "easy pack does not fill" in crescent(NIGHT, status=1).err
    crescent(NEXT_NIGHT)
    assert sources(data) == ["seed-1", "night-2027-01-06"]


def test_packs_that_lost_their_manifest_are_not_overwritten(crescent, data):
    crescent("build --deals 8")
    (data / "packs" / "manifest.json").unlink()
    before = pack_rows(data)
    assert "manifest.json is missing" in crescent(NIGHT, status=1).err
    assert pack_rows(data) == before


def test_a_newer_journal_is_refused(crescent, data):
    crescent(NIGHT)
    edit_json(data / "deals" / "journal.json", format_version=99)
    assert "format version 99" in crescent(NEXT_NIGHT, status=2).err
