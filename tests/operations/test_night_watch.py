"""What `build`, `nightly` and `verify` tell the operator and the operator's scripts."""

import datetime
import shutil

import pytest

from pipeline import _dates
from tests.factory.stores import truncate

STORED = {"easy": 6, "medium": 6, "hard": 6, "any": 6}


def test_a_night_as_json(on_data, tmp_path):
    on_data("withdraw easy:1")
    (night,) = on_data("nightly --date 2027-01-06 --per-level easy=1,any=2 --json").rows
    assert night["added"] == {"easy": 1, "medium": 0, "hard": 0, "any": 2}
    assert night["packs"] == STORED | {"any": 8}
    assert (night["finished"], night["new_folder"]) == (True, False)
    assert (night["released"], night["unfinished"]) == (["night-2027-01-06"], None)
    assert night["report"] == str(tmp_path / "reports" / "index.html")


@pytest.mark.parametrize("is_new", [False, True])
def test_a_night_out_of_time_says_so_and_exits_0(on_data, data, is_new):
    if is_new:
        shutil.rmtree(data)
    outcome = on_data("nightly --date 2027-01-06 --minutes 0.000001 --json")
    (night,) = outcome.rows
    assert (night["finished"], night["unfinished"]) == (False, "night-2027-01-06")
    assert (night["released"], night["report"]) == ([], None)
    assert night["new_folder"] == is_new == (f"Starting a new data folder: {data}" in outcome.err)


@pytest.mark.parametrize(("today", "warns"), [(5, False), (12, False), (13, True)])
def test_a_date_far_from_today_gets_a_warning(on_data, monkeypatch, today, warns):
    monkeypatch.setattr(_dates, "today", lambda: datetime.date(2027, 1, today))
    said = on_data("nightly --date 2027-01-05 --minutes 0.000001").err
    assert ("Warning: 2027-01-05 is far from today" in said) == warns


def test_a_build_as_json(on_data):
    (build,) = on_data("build --deals 18 --json").rows
    assert (build["released"], sum(build["added"].values())) == (["seed-1"], 2)
    assert build["packs"] == {pack: count + build["added"][pack] for pack, count in STORED.items()}


@pytest.mark.parametrize("name", ["hard.parquet", "manifest.json"])
def test_verify_as_json(on_data, data, name):
    (sound,) = on_data("verify --jobs 1 --json").rows
    assert sound.items() >= {"ok": True, "problems": [], "in_packs": 24, "in_shards": 26}.items()
    truncate(data / "packs" / name)
    (damaged,) = on_data("verify --jobs 1 --json", status=1).rows
    assert (damaged["ok"], name in damaged["problems"][0]) == (False, True)
