import hashlib
import shutil

import pytest

import pipeline
from crescent_core.deals import deal
from pipeline._factory import packer
from pipeline._grading.levels import LEVELS
from pipeline._store import tables
from tests.factory.stores import (
    NIGHT,
    edit_json,
    file_bytes,
    keep_packs_only,
    manifest,
    only_appended,
    sources,
)
from tests.support.stored_rows import pack_rows, stored_rows


def numbers(rows):
    return [row["number"] for row in rows]


@pytest.mark.grader(1)
def test_every_fourth_deal_is_any_and_the_other_won_deals_go_to_their_level(crescent, data):
    crescent("build --deals 24")
    packed, deals = stored_rows(data)
    assert [row["board"] for row in deals] == [deal(1, number) for number in range(1, 25)]
    assert numbers(packed["any"]) == list(range(4, 25, 4))
    for level in LEVELS:
        assert numbers(packed[level]) == numbers(
            row for row in deals if row["level"] == level and row["number"] % 4
        )
    for pack, rows in packed.items():
        places = [{"pack": pack, "position": position} for position in range(1, len(rows) + 1)]
        assert rows == [deals[row["number"] - 1] | at for row, at in zip(rows, places, strict=True)]


def test_the_manifest_describes_the_packs(crescent, data):
    crescent("build --deals 24")
    described = manifest(data)
    assert (described["format_version"], described["redeals"], described["edition"]) == (3, 4, 1)
    assert [(each["seed"], each["deals"]) for each in described["releases"]] == [(1, 24)]
    for pack, rows in pack_rows(data).items():
        digest = hashlib.sha256((data / "packs" / f"{pack}.parquet").read_bytes())
        assert described["packs"][pack] == {"count": len(rows), "sha256": digest.hexdigest()}


def test_the_summary_gives_counts_rates_and_places(crescent, data, reported):
    lines = crescent("build --deals 24").out.splitlines()
    easy = len(pack_rows(data)["easy"])
    assert lines[1].split()[:4] == ["easy", str(easy), "100%", "100%"]
    assert lines[4].split()[:2] == ["any", "6"]
    assert str(data / "packs") in lines[-3]
    assert lines[-1].endswith("index.html")
    assert reported == [data]


@pytest.mark.parametrize("grader", [1, 3])
def test_per_level_takes_the_first_deals_of_each_pack_and_stops(crescent, data, unbroken, grader):
    crescent(f"build --per-level 3 --grader {grader}")
    packed, deals = stored_rows(data)
    longer = pack_rows(unbroken(f"build --deals {len(deals)} --grader {grader}"))
    assert packed == {pack: rows[:3] for pack, rows in longer.items()}
    assert {len(rows) for rows in packed.values()} == {3}
    assert len(deals) == max(rows[-1]["number"] for rows in packed.values())


@pytest.mark.grader(1)
def test_per_level_gives_up_on_a_level_that_does_not_fill(
    crescent, data, recalibrate_grader_1, monkeypatch
):
    monkeypatch.setattr(packer, "_DEALS_BEFORE_JUDGING", 40)
    recalibrate_grader_1(empty="hard")
    assert "hard pack does not fill: it has 0 of 2" in crescent("build --per-level 2", status=1).err
    assert not (data / "packs").exists()
    recalibrate_grader_1(empty="medium")
    crescent("build --deals 5")
    assert manifest(data)["calibration"]["hard_from"] == 0


@pytest.mark.parametrize("shards", ["kept", "deleted"])
@pytest.mark.parametrize("sizes", [("--deals 9", "--deals 18"), ("--per-level 1", "--per-level 3")])
def test_a_larger_size_gives_the_rows_of_one_large_run(crescent, data, unbroken, sizes, shards):
    crescent(f"build {sizes[0]}")
    if shards == "deleted":
        keep_packs_only(data)
    crescent(f"build {sizes[1]}")
    assert stored_rows(data) == stored_rows(unbroken(f"build {sizes[1]}"))


def test_pack_bytes_do_not_depend_on_the_releases(crescent, data, unbroken, monkeypatch):
    monkeypatch.setattr(tables, "_GROUP_ROWS", 2)
    crescent("build --deals 13")
    crescent("build --deals 24")
    assert manifest(data)["packs"] == manifest(unbroken("build --deals 24"))["packs"]


@pytest.mark.parametrize("again", ["build --deals 12", "build"])
def test_a_finished_build_run_again_changes_nothing(crescent, data, graded, again):
    crescent("build --deals 12")
    crescent(NIGHT)
    before = file_bytes(data)
    graded.clear()
    assert "Nothing to add" in crescent(again).err
    assert (file_bytes(data), graded) == (before, [])


def test_a_fresh_clone_keeps_its_packs_and_its_report(crescent, data, tmp_path, reported, built):
    crescent("build --per-level 1")
    keep_packs_only(data)
    shutil.copytree(built.reports, tmp_path / "reports")
    before = file_bytes(data)
    crescent("build")
    assert (file_bytes(data), reported) == (before, [data])


@pytest.mark.parametrize(
    ("line", "difference"),
    [
        ("build --seed 2 --deals 8", "--seed 1, not 2"),
        ("build --redeals 3 --deals 8", "--redeals 4, not 3"),
        ("build --nodes 77 --deals 8", ", not 77"),
        ("build --deals 4", "--deals 8, not --deals 4"),
        ("build --per-level 50", "--deals 8, not --per-level 50"),
        (f"{NIGHT} --redeals 3", "--redeals 4, not 3"),
        (f"{NIGHT} --deep", "--nodes"),
    ],
)
def test_other_settings_are_refused_with_the_difference(crescent, data, line, difference):
    crescent("build --deals 8")
    before = file_bytes(data)
    message = crescent(line, status=2).err
    assert difference in message
    assert "--regenerate" in message
    assert file_bytes(data) == before


@pytest.mark.parametrize(
    ("field", "cause"), [("hint_version", "hint version 99"), ("grader_version", "no grader 99")]
)
def test_deals_of_another_hint_or_grader_are_not_added_to(crescent, data, field, cause):
    crescent("build --deals 4")
    keep_packs_only(data)
    edit_json(data / "packs" / "manifest.json", **{field: 99})
    assert cause in crescent(NIGHT, status=2).err


def test_shards_left_by_another_run_are_not_mixed_in(crescent, data, unbroken):
    crescent("build --deals 4")
    for path in (unbroken("build --deals 2 --redeals 3") / "packs").iterdir():
        path.replace(data / "packs" / path.name)
    assert "of another history" in crescent(NIGHT, status=1).err
    shutil.rmtree(data / "deals" / "spare")
    assert "is of another run" in crescent("verify", status=1).err
    assert "belong to another run" in crescent(NIGHT, status=2).err


def test_a_build_can_follow_nights(crescent, data):
    crescent(NIGHT)
    before = pack_rows(data)
    crescent("build --deals 8")
    assert sources(data) == ["night-2027-01-05", "seed-1"]
    assert only_appended(before, data)


def test_a_folder_name_is_not_a_pattern(crescent, tmp_path):
    odd = tmp_path / "[a]*" / "x=1 пак"
    assert "8 in all" in crescent("build --deals 8", data=odd).out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("build --deals 4 --per-level 1", "not both"),
        ("build --deals 0", "--deals"),
        ("build --redeals 2", "calibrate"),
        ("nightly --date 2027-02-30", "--date"),
        ("nightly --minutes 0", "--minutes"),
        ("nightly --minutes nan", "--minutes"),
        ("deepen", "no folder"),
        ("regrade", "no folder"),
        ("verify", "no packs"),
    ],
)
def test_bad_usage_gets_a_message_and_writes_nothing(crescent, data, line, cause):
    assert cause in crescent(line, status=2).err
    assert file_bytes(data) == {}


def test_the_packs_folder_is_not_taken_for_a_data_folder(crescent, data):
    crescent("build --deals 8")
    before = file_bytes(data)
    assert "give --data" in crescent("build --deals 8", data=data / "packs", status=2).err
    assert file_bytes(data) == before


@pytest.mark.parametrize("command", ["build --deals 8", "nightly --deals 8", "regrade"])
def test_reports_that_cannot_be_written_are_refused_before_the_work(
    crescent, data, tmp_path, command
):
    (tmp_path / "file").touch()
    message = crescent(command, "--reports", tmp_path / "file" / "reports", status=2).err
    assert "file is not a folder" in message
    assert not data.exists()


@pytest.mark.parametrize("command", ["build --deals 8", "nightly --deals 8"])
def test_a_report_never_replaces_an_exported_game(crescent, data, tmp_path, built, command):
    pipeline.export(built.data, tmp_path / "site", format="web", limit=1)
    assert "site/index.html" in crescent(command, "--reports", tmp_path / "site", status=2).err
    assert not data.exists()


def test_a_folders_name_cannot_command_the_terminal(crescent, tmp_path):
    crescent("build --deals 8", data=(data := tmp_path / "\x1b[2J"))
    again = crescent("build --deals 8", data=data)
    assert "Nothing to add" in again.err
    assert "\x1b" not in again.out + again.err + crescent("verify", data=data).out
