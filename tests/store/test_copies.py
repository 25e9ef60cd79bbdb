"""Backups, clones and what comes of copying one over another."""

import datetime
import re
import shutil
from unittest.mock import patch

import pytest

from tests.factory.stores import (
    BUILD,
    LINEUP,
    MOVE_HARD,
    NEXT_NIGHT,
    NIGHT,
    REGENERATE,
    clone_of,
    copy_over,
    file_bytes,
    seen,
    sources,
)

pytestmark = pytest.mark.usefixtures("live")

CHANGES = [NEXT_NIGHT, "withdraw hard:1", "withdraw easy:1 --undo", MOVE_HARD, REGENERATE]


def replace_packs(data, source):
    shutil.rmtree(data / "packs")
    shutil.copytree(source / "packs", data / "packs")


@pytest.mark.parametrize("line", CHANGES)
def test_a_backup_over_a_live_folder_loses_nothing_and_needs_no_repair(
    crescent, data, tmp_path, line
):
    backup = shutil.copytree(data, tmp_path / "backup")
    crescent(line)
    files, deals = file_bytes(data), seen(data)
    copy_over(backup, data)
    assert seen(data) == deals
    crescent("verify")
    crescent("build")
    assert file_bytes(data) == files


def test_an_export_brings_stale_packs_up_to_date(crescent, data, tmp_path):
    backup = clone_of(data)
    crescent("withdraw hard:1")
    files = file_bytes(data)
    copy_over(backup, data)
    crescent("export --format csv --out", tmp_path / "deals.csv")
    assert file_bytes(data) == files


@pytest.mark.parametrize("line", CHANGES)
def test_older_packs_in_place_of_the_present_are_refused_until_a_repair(crescent, data, line):
    backup = clone_of(data)
    crescent(line)
    files = file_bytes(data)
    replace_packs(data, backup)
    for other in ("find", "status", NIGHT, "withdraw any:1"):
        refusal = crescent(other, status=1)
        assert "verify --repair" in refusal.out + refusal.err
    crescent("verify --repair")
    assert file_bytes(data) == files


def test_going_back_on_purpose(crescent, data):
    backup = clone_of(data)
    crescent(NEXT_NIGHT)
    replace_packs(data, backup)
    message = crescent("find", status=1).err
    assert "would lose night-2027-01-06" in message
    assert f"delete {data / 'spare'}" in message
    shutil.rmtree(data / "spare")
    crescent("verify")
    assert seen(data) == seen(backup)


@pytest.mark.parametrize("line", [NEXT_NIGHT, REGENERATE])
def test_newer_packs_from_a_clone_are_taken(crescent, data, line):
    crescent(line, data=(clone := clone_of(data)))
    replace_packs(data, clone)
    for folder in (data, clone):
        crescent("nightly --date 2027-01-07 --deals 1", data=folder)
    assert file_bytes(data / "packs") == file_bytes(clone / "packs")
    crescent("verify")


@pytest.mark.parametrize("part", ["hard.parquet", "manifest.json", "log/*.json"])
def test_half_a_copy_is_refused_until_it_is_finished(crescent, data, part):
    crescent(NEXT_NIGHT, data=(clone := clone_of(data)))
    for path in clone.glob(f"packs/{part}"):
        shutil.copy(path, data / path.relative_to(clone))
    before = file_bytes(data)
    for line in ("find", "verify --repair", "withdraw any:1"):
        assert max(clone.glob("packs/log/*.json")).stem in crescent(line, status=1).err
    assert file_bytes(data) == before
    copy_over(clone / "packs", data / "packs")
    assert seen(data) == seen(clone)


def test_packs_that_are_newer_than_the_log_can_be_given_up(crescent, data):
    before = file_bytes(data)
    crescent(NEXT_NIGHT, data=(clone := clone_of(data)))
    shutil.copy(clone / "packs" / "hard.parquet", data / "packs")
    assert "delete the packs and the manifest" in crescent("find", status=1).err
    for path in data.glob("packs/*.*"):
        path.unlink()
    crescent("verify --repair")
    assert file_bytes(data) == before


@pytest.mark.parametrize("kept", ["ours", "theirs"])
@pytest.mark.parametrize("copy", [lambda data, clone: copy_over(clone, data), replace_packs])
def test_no_command_chooses_between_two_histories_and_the_way_out_works(crescent, data, copy, kept):
    clone = clone_of(data)
    crescent(NEXT_NIGHT)
    for line in ("nightly --date 2027-01-07 --deals 1", "withdraw any:1"):
        crescent(line, data=clone)
    expected = file_bytes(data if kept == "ours" else clone)
    copy(data, clone)
    forked = file_bytes(data)
    for line in ("verify --repair", NIGHT, REGENERATE, "find"):
        message = crescent(line, status=1).err
        assert "two histories" in message
    assert file_bytes(data) == forked

    branches = dict(re.findall(r"holds (night-\S+?),? .*?begin with ([-, \w]+)\.", message))
    given_up = branches["night-2027-01-07" if kept == "ours" else "night-2027-01-06"]
    for start in given_up.split(", "):
        for path in list(data.rglob(f"{start}*")):
            path.unlink()
    for path in data.glob("packs/*.*"):
        path.unlink()
    crescent("verify --repair")
    assert file_bytes(data) == expected


def test_two_copies_that_did_the_same_work_on_other_days_agree(crescent, data, tmp_path):
    other = tmp_path / "other"
    export = f"export --format csv {LINEUP} --out {tmp_path / 'deals.csv'}"
    for line in (BUILD, export, NIGHT):
        crescent(line, data=other)
    with patch("pipeline._store.writer.datetime") as clock:
        clock.date.today.return_value = datetime.date(2027, 1, 5)
        crescent("withdraw easy:1", data=other)
    crescent("collect few hard:1", data=other)
    assert file_bytes(other).keys() == file_bytes(data).keys()
    assert file_bytes(other) != file_bytes(data)
    copy_over(other / "packs", data / "packs")
    crescent(NEXT_NIGHT)
    crescent("verify")
    assert sources(data)[-1] == "night-2027-01-06"
