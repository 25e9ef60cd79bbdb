import hashlib

import pytest

import pipeline
from crescent_core.deals import deal
from pipeline._grading.levels import PACKS
from tests.factory.stores import (
    BUILD,
    NIGHT,
    file_bytes,
    keep_packs_only,
    manifest,
    only_appended,
    sources,
)
from tests.support.commands import command
from tests.support.stored_rows import logged_rows, pack_rows, stored_rows


def counts(data):
    return [len(rows) for rows in pack_rows(data).values()]


def test_the_packs_take_turns_and_any_is_the_plain_stream(crescent, data):
    crescent("build --deals 12")
    assert [row["pack"] for row in logged_rows(data)] == [*PACKS] * 3
    assert [row["board"] for row in pack_rows(data)["any"]] == [deal(1, n) for n in (4, 8, 12)]
    for rows in pack_rows(data).values():
        assert [row["position"] for row in rows] == [1, 2, 3]


def test_a_plain_build_fills_every_level_from_uniform_shuffles_and_stays_plain(crescent, data):
    crescent("build --plain --per-level 1")
    crescent(NIGHT)
    seeds = {release["source"]: release["seed"] for release in manifest(data)["releases"]}
    assert counts(data) == [2, 2, 2, 2]
    for row in logged_rows(data):
        assert row["aim"] is None
        assert row["board"] == deal(seeds[row["source"]], row["candidate"] or row["serial"])
    assert "is plain" in crescent("deal --keep --seed 1 --difficulty 60", status=2).err
    crescent("verify")


def test_the_manifest_describes_the_packs(crescent, data):
    crescent(BUILD)
    described = manifest(data)
    assert (described["format_version"], described["redeals"], described["edition"]) == (4, 4, 1)
    assert [(each["seed"], each["deals"]) for each in described["releases"]] == [(1, 8)]
    for pack in PACKS:
        digest = hashlib.sha256((data / "packs" / f"{pack}.parquet").read_bytes())
        assert described["packs"][pack] == {"count": 2, "sha256": digest.hexdigest()}


def test_the_summary_gives_counts_rates_and_places(data):
    printed = command(BUILD, data=data).out
    assert printed.splitlines()[1].split()[:4] == ["easy", "2", "100%", "100%"]
    assert str(data / "packs") in printed
    assert printed.rstrip().endswith("index.html")


def test_per_level_takes_the_first_deals_of_each_pack_up_to_its_size(crescent, data, unbroken):
    crescent("build --per-level hard=3,easy=1")
    longer = pack_rows(unbroken("build --deals 12"))
    expected = {"easy": longer["easy"][:1], "medium": [], "hard": longer["hard"], "any": []}
    assert pack_rows(data) == expected


@pytest.mark.parametrize("sizes", [("--deals 5", "--deals 12"), ("--per-level 1", "--per-level 3")])
def test_a_larger_size_gives_the_rows_of_one_large_run(crescent, data, unbroken, sizes):
    crescent(f"build {sizes[0]}")
    keep_packs_only(data)
    crescent(f"build {sizes[1]}")
    assert stored_rows(data) == stored_rows(unbroken(f"build {sizes[1]}"))


def test_a_pack_that_a_larger_build_does_not_name_keeps_its_size(crescent, data, unbroken):
    crescent("build --per-level 2")
    crescent("build --per-level hard=3")
    assert counts(data) == [2, 2, 3, 2]
    assert "Nothing to add" in crescent("build").err
    refusal = crescent("build --per-level hard=2", status=2).err
    assert "hard=3,any=2, not --per-level hard=2" in refusal
    crescent("build --per-level 3")
    assert pack_rows(data) == pack_rows(unbroken("build --per-level 3"))


def test_a_finished_build_run_again_changes_nothing(crescent, data, graded):
    crescent(BUILD)
    crescent(NIGHT)
    before = file_bytes(data)
    graded.clear()
    for again in (BUILD, "build"):
        assert "Nothing to add" in crescent(again).err
    assert (file_bytes(data), graded) == (before, [])


@pytest.mark.parametrize("again", ["build --deals 12", "build", NIGHT])
def test_a_stopped_build_keeps_its_work(crescent, data, stopped, graded, unbroken, again):
    assert "run the same command again" in stopped("build --deals 12", after=7).err
    assert "--seed 1, not 2" in crescent("build --seed 2", status=2).err
    crescent(again)
    assert len([task for task in graded if task.source == "seed-1"]) == 5
    assert file_bytes(data) == file_bytes(unbroken("build --deals 12", again))
    assert not list(data.glob("work/*"))


def test_kept_work_that_is_damaged_is_done_again(crescent, data, stopped, graded, unbroken):
    stopped(BUILD, after=5)
    (work,) = data.glob("work/*.jsonl")
    work.write_bytes(work.read_bytes().replace(b'"serial": 2', b'"serial": 3')[:-20])
    crescent(BUILD)
    assert [task.serial for task in graded] == [2, 5, 6, 7, 8]
    assert file_bytes(data) == file_bytes(unbroken(BUILD))


def test_kept_work_of_other_bands_is_not_used(crescent, data, stopped):
    stopped(BUILD, after=5)
    crescent("calibrate --band hard=90..96")
    crescent(BUILD)
    assert all(90 <= row["difficulty"] <= 96 for row in pack_rows(data)["hard"])


@pytest.mark.parametrize("size", ["--deals 8", "--deals 12"])
def test_a_stopped_build_can_be_made_smaller_or_given_up(crescent, data, stopped, unbroken, size):
    crescent(BUILD)
    stopped("build --deals 24", after=2)
    crescent(f"build {size}")
    crescent(NIGHT)
    assert stored_rows(data) == stored_rows(unbroken(f"build {size}", NIGHT))


def test_other_settings_are_refused_with_the_difference(crescent, data):
    crescent(BUILD)
    before = file_bytes(data)
    for line, difference in {
        "build --seed 2 --deals 8": "--seed 1, not 2",
        "build --redeals 3 --deals 8": "--redeals 4, not 3",
        "build --nodes 77 --deals 8": ", not 77",
        "build --plain": "--plain",
        "build --deals 4": "--deals 8, not --deals 4",
        "build --per-level 50": "--deals 8, not --per-level 50",
        f"{NIGHT} --redeals 3": "--redeals 4, not 3",
        f"{NIGHT} --deep": "--nodes",
    }.items():
        message = crescent(line, status=2).err
        assert difference in message
        assert "--regenerate" in message
    assert file_bytes(data) == before


def test_deals_of_another_version_of_the_hint_are_not_added_to(crescent, monkeypatch):
    crescent(BUILD)
    monkeypatch.setattr("pipeline._site_hint.identity.HINT_VERSION", 99)
    assert "graded with hint version 1" in crescent(NIGHT, status=2).err


def test_a_build_can_follow_nights(crescent, data):
    crescent(NIGHT)
    before = pack_rows(data)
    crescent(BUILD)
    assert sources(data) == ["night-2027-01-05", "seed-1"]
    assert only_appended(before, data)


def test_kept_deals_are_those_that_deal_prints_and_stand_in_no_pack(crescent, data):
    crescent(BUILD)
    before = pack_rows(data)
    for count in (1, 2, 2):
        crescent(f"deal --keep --seed 1 --difficulty 60 --count {count}")
    boards = crescent("deal --seed 1 --difficulty 60 --count 2").out.split()
    assert [(row["board"], row["pack"]) for row in logged_rows(data)[8:]] == [
        (board, None) for board in boards
    ]
    assert pack_rows(data) == before


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("build --deals 4 --per-level 1", "not both"),
        ("build --deals 0", "--deals"),
        ("build --redeals 2", "calibrate"),
        ("nightly --date 2027-02-30", "--date"),
        ("nightly --minutes 0", "--minutes"),
        ("nightly --minutes nan", "--minutes"),
        ("regrade", "no folder"),
        ("verify", "no packs"),
    ],
)
def test_bad_usage_gets_a_message_and_writes_nothing(crescent, data, line, cause):
    assert cause in crescent(line, status=2).err
    assert file_bytes(data) == {}


@pytest.mark.parametrize("line", [BUILD, NIGHT, "regrade"])
def test_reports_that_cannot_be_written_are_refused_before_the_work(crescent, data, tmp_path, line):
    (tmp_path / "file").touch()
    message = crescent(line, "--reports", tmp_path / "file" / "reports", status=2).err
    assert "file is not a folder" in message
    assert not data.exists()


def test_a_report_never_replaces_an_exported_game(crescent, data, tmp_path, unbroken):
    pipeline.export(unbroken(BUILD), tmp_path / "site", format="web", limit=1)
    for line in (BUILD, NIGHT):
        assert "site/index.html" in crescent(line, "--reports", tmp_path / "site", status=2).err
    assert not data.exists()
