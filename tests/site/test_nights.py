"""What nights add, and what `build`, `nightly` and `verify` tell the operator's scripts."""

import shutil
from pathlib import Path

import pytest

import pipeline
from pipeline._factory import run
from pipeline._grading.levels import PACKS

STORED = dict.fromkeys(PACKS, 6)
NIGHT = "nightly --date 2027-01-06 --deals 4"


def rows(data, *names):
    return [row for name in names for row in pipeline.read_pack(name, data)]


def test_a_night_as_json(crescent, export, tmp_path):
    export()
    crescent("withdraw easy:1")
    night = crescent("nightly --date 2027-01-06 --per-level easy=1,any=2 --json").json
    assert night["added"] == {"easy": 1, "medium": 0, "hard": 0, "any": 2}
    assert night["packs"] == STORED | {"any": 8}
    assert (night["finished"], night["new_folder"]) == (True, False)
    assert (night["released"], night["unfinished"]) == (["night-2027-01-06"], None)
    assert night["report"] == str(tmp_path / "reports" / "index.html")


@pytest.mark.parametrize("is_new", [False, True])
def test_a_night_out_of_time_says_so_and_exits_0(crescent, data, is_new):
    if is_new:
        shutil.rmtree(data)
    outcome = crescent(f"{NIGHT} --minutes 0.000001 --json")
    night = outcome.json
    assert (night["finished"], night["unfinished"]) == (False, "night-2027-01-06")
    assert (night["released"], night["report"]) == ([], None)
    assert night["new_folder"] == is_new == (f"Starting a new data folder: {data}" in outcome.err)


def test_a_build_as_json(crescent):
    build = crescent("build --deals 18 --json").json
    assert (build["released"], sum(build["added"].values())) == (["seed-1"], 2)
    assert build["packs"] == {pack: count + build["added"][pack] for pack, count in STORED.items()}


def test_verify_as_json(crescent, data):
    sound = crescent("verify --json").json
    assert sound.items() >= {"ok": True, "problems": [], "in_packs": 24}.items()
    (data / "packs/hard.parquet").write_bytes(b"damaged")
    damaged = crescent("verify --json", status=1).json
    assert (damaged["ok"], "hard.parquet" in damaged["problems"][0]) == (False, True)


def test_daily_deals_are_extra_and_go_with_their_night(crescent, data):
    without = shutil.copytree(data, Path("without"))
    crescent(NIGHT, data=without)
    crescent(f"{NIGHT} --daily days")
    assert rows(data, *PACKS) == rows(without, *PACKS)
    days = rows(data, "days")
    assert [(row["level"], row["pack"]) for row in days] == [(name, None) for name in PACKS[:3]]
    assert crescent(f"{NIGHT} --daily DAYS --json").json["released"] == []
    assert "Nothing to change" in crescent("regrade").err
    assert rows(data, "days") == days
    crescent("withdraw --night 2027-01-06")
    assert all(row["withdrawn"] for row in rows(data, "days"))


def test_a_night_that_is_stopped_before_its_daily_deals_gets_them(crescent, data, monkeypatch):
    def stop_at_the_daily_deals(effort, task):
        if task.source.startswith("daily"):
            raise KeyboardInterrupt
        return grade(effort, task)

    grade, unbroken = run.carry_out, shutil.copytree(data, Path("unbroken"))
    with monkeypatch.context() as patch:
        patch.setattr(run, "carry_out", stop_at_the_daily_deals)
        crescent(f"{NIGHT} --daily days", status=130)
    crescent(f"{NIGHT} --daily days", data=unbroken)
    for folder in (data, unbroken):
        crescent("nightly --date 2027-01-07 --deals 4 --daily days", data=folder)
    assert len(rows(data, "days")) == 6
    assert rows(data, "days", *PACKS) == rows(unbroken, "days", *PACKS)


def test_a_name_that_no_collection_may_have_is_refused_before_the_work(crescent):
    assert "name of a pack" in crescent("nightly --daily Hard", data=Path("new"), status=2).err
    assert not Path("new").exists()
