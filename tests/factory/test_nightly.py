import signal
import time
from unittest.mock import patch

import pytest

import pipeline
from crescent_core.deals import deal
from pipeline._factory import run
from pipeline._factory.orders import carry_out
from pipeline._grading.levels import LEVELS
from tests.factory.stores import (
    BUILD,
    NEXT_NIGHT,
    NIGHT,
    clone_of,
    copy_over,
    file_bytes,
    manifest,
    only_appended,
    sources,
)
from tests.support.stored_rows import logged_rows, pack_rows, stored_rows

NIGHT_SEED = 9_000_000_020_270_105
DATE = "nightly --date 2027-01-05"


@pytest.fixture
def out_of_time(disturbed):
    """Run a command whose deadline comes in the middle of its third deal."""

    def endless():
        signal.setitimer(signal.ITIMER_REAL, 0.01)
        time.sleep(60)

    return lambda line: disturbed(f"{line} --minutes 30", 2, endless)


def test_the_date_picks_the_deals_even_in_an_empty_folder(crescent, data):
    crescent(NIGHT)
    assert [row["serial"] for row in logged_rows(data)] == [1, 2, 3, 4]
    for row in logged_rows(data):
        number = row["candidate"] or row["serial"]
        assert row["board"] == deal(NIGHT_SEED, number, difficulty=row["aim"])


@pytest.mark.parametrize(
    ("size", "added"),
    [
        ("--deals 4", [1] * 4),
        ("--per-level 1", [1] * 4),
        ("--per-level hard=2,any=1", [0, 0, 2, 1]),
    ],
)
def test_a_night_appends_its_sizes(crescent, data, size, added):
    crescent(BUILD)
    before = pack_rows(data)
    log = crescent(f"{DATE} {size}")
    assert only_appended(before, data)
    assert [len(rows) - 2 for rows in pack_rows(data).values()] == added
    assert manifest(data)["releases"][1]["packs"]["any"] == {"first": 3, "count": 1}
    assert not {"\x1b", "\r"} & set(log.out + log.err)
    assert "Nothing to change" in crescent("regrade").err


def test_a_published_date_adds_nothing_whatever_its_size(crescent, data):
    crescent(NIGHT)
    before = file_bytes(data)
    for size in ("--deals 500", "--per-level 9"):
        assert "already published" in crescent(f"{DATE} {size}").err
    assert file_bytes(data) == before


def test_daily_deals_change_no_pack_and_may_come_later(crescent, data, unbroken):
    crescent(NIGHT)
    crescent(f"{NIGHT} --daily days")
    assert stored_rows(data) == stored_rows(unbroken(f"{NIGHT} --daily days"))
    assert pack_rows(data) == pack_rows(unbroken(NIGHT))
    assert [row["level"] for row in pipeline.read_pack("days", data)] == list(LEVELS)


def test_a_deal_that_comes_twice_is_published_once(crescent, data):
    crescent(f"build --seed {NIGHT_SEED} --deals 4")
    crescent(f"{DATE} --deals 8")
    ids = [row["id"] for rows in pack_rows(data).values() for row in rows]
    assert len(ids) == len(set(ids)) == len(pipeline.scan(data).collect()) == 8
    crescent("verify")


def test_a_night_keeps_to_the_folders_rules(crescent, data):
    crescent("build --deals 1 --redeals 3")
    crescent(f"{NIGHT} --deals 1")
    assert [row["redeals"] for row in logged_rows(data)] == [3, 3]


def test_out_of_time_publishes_nothing_and_the_next_run_finishes_that_date_first(
    crescent, data, out_of_time, graded, unbroken
):
    crescent(BUILD)
    before, night = file_bytes(data), f"{DATE} --per-level 1 --daily days"
    assert "night-2027-01-05 is not published" in out_of_time(night).err
    assert file_bytes(data) == before
    crescent("verify")
    crescent(NEXT_NIGHT)
    assert len(graded) == 2 + 3 + 4
    assert file_bytes(data) == file_bytes(unbroken(BUILD, night, NEXT_NIGHT))


def test_dates_wait_in_order_even_if_no_time_was_left_to_start_them(crescent, data):
    crescent(BUILD)
    for line in (NIGHT, NEXT_NIGHT):
        assert not crescent(f"{line} --minutes 1e-9 --json").json["finished"]
    assert sources(data) == ["seed-1"]
    crescent("nightly --date 2027-01-07 --deals 1")
    assert sources(data)[1:] == [f"night-2027-01-0{day}" for day in (5, 6, 7)]


def test_an_unfinished_date_can_be_made_smaller(crescent, data, out_of_time, unbroken):
    out_of_time(NIGHT)
    crescent(f"{NIGHT} --deals 1")
    assert stored_rows(data) == stored_rows(unbroken(f"{NIGHT} --deals 1"))


@pytest.mark.parametrize("daily", ["", "--daily days"])
def test_an_unfinished_night_that_a_clone_has_published_is_not_run_again(
    crescent, data, stopped, unbroken, daily
):
    crescent(BUILD)
    night, clone = f"{DATE} --per-level 1", clone_of(data)
    stopped(f"{night} {daily}", after=2)
    crescent(night, data=clone)
    copy_over(clone / "packs", data / "packs")
    crescent(NEXT_NIGHT)
    assert stored_rows(data) == stored_rows(unbroken(BUILD, f"{night} {daily}", NEXT_NIGHT))


def test_two_solvers_are_not_mixed_in_one_night(crescent, stopped, graded, monkeypatch):
    stopped(NIGHT, after=2)
    monkeypatch.setattr(run, "VERSIONS", "another solver")
    crescent(NIGHT)
    assert len(graded) == 4


def test_a_level_that_does_not_fill_publishes_nothing_and_blocks_no_later_night(crescent, data):
    crescent(BUILD)
    before = file_bytes(data)
    with (
        patch.object(run, "carry_out", carry_out),
        patch("pipeline._factory.orders.find_deal", return_value=None),
    ):
        assert "easy does not fill" in crescent(NIGHT, status=1).err
    assert file_bytes(data) == before
    crescent(NEXT_NIGHT)
    assert sources(data) == ["seed-1", "night-2027-01-06"]


def test_nor_does_a_broken_promise(crescent, data):
    crescent(BUILD)
    before, sound = file_bytes(data), run.carry_out

    def with_a_wrong_hint(effort, task):
        graded = sound(effort, task)
        graded.hint_won = False
        return graded

    with patch.object(run, "carry_out", with_a_wrong_hint):
        assert "promise of easy is broken" in crescent(NIGHT, status=1).err
    assert file_bytes(data) == before
    crescent(NEXT_NIGHT)
    assert sources(data) == ["seed-1", "night-2027-01-06"]
