import datetime
import shutil

import pytest

import pipeline._report
from pipeline import _dates
from pipeline._factory import builds
from pipeline._report import drift
from pipeline._store.lock import take_up_unfinished
from pipeline._store.publisher import holding
from tests.cli.running import crescent
from tests.export.exported import contents
from tests.factory.stores import truncate

STALLED = "nightly --date 2027-01-06 --deals 100000 --minutes 0.000001"


@pytest.fixture(autouse=True)
def today(monkeypatch):
    monkeypatch.setattr(_dates, "today", lambda: datetime.date(2027, 1, 8))


@pytest.fixture
def status(on_data):
    def ask(options="", status=0):
        (answer,) = on_data(f"status --json {options}", status=status).rows
        text = on_data(f"status {options}", status=status).out
        assert answer["ok"] == (status == 0) == (not answer["problems"]) == ("All is well" in text)
        assert all(problem in text for problem in answer["problems"])
        return answer

    return ask


def test_a_sound_folder_is_described_and_left_alone(status, on_data, data):
    before = contents(data)
    answer = status()
    assert answer["packs"] == {"easy": 6, "medium": 6, "hard": 6, "any": 6}
    assert answer["last_night"] == {"date": "2027-01-05", "age_days": 3, "added": 8, "drifted": []}
    assert (answer["drift"], answer["unfinished"], answer["running"]) == ([], None, False)
    assert "2027-01-05, 3 days ago" in on_data("status").out
    assert contents(data) == before


def test_withdrawn_deals_are_counted_apart(status, on_data):
    rows = on_data("withdraw hard:1 hard:2 --json --reason", "dull\x1b").rows
    assert r"dull\x1b" in on_data("status").out
    answer = status()
    assert (answer["packs"]["hard"], answer["withdrawn"]["hard"]) == (4, 2)
    on_data("withdraw --night 2027-01-05")
    latest = [each["what"] for each in status()["latest_withdrawals"]]
    assert latest == [rows[0]["id"], rows[1]["id"], "night-2027-01-05"]


def test_a_night_that_never_finishes_is_caught_unless_a_run_is_at_work(
    status, on_data, data, monkeypatch
):
    on_data(STALLED)
    assert "night-2027-01-06 is unfinished" in status(status=1)["problems"][0]
    with holding(data):  # as `regrade`, `deepen` or `withdraw` does
        assert status(status=1)["running"]
    seen = []
    monkeypatch.setattr(builds, "release", lambda *_: seen.append(status()["unfinished"]))
    on_data("nightly --date 2027-01-06")
    assert (seen[0]["deals"], seen[0]["at_work"]) == (100_000, True)


def test_so_is_the_first_night_of_a_folder(status, on_data, data):
    shutil.rmtree(data)
    on_data(STALLED)
    assert sum(status(status=1)["packs"].values()) == 0
    with holding(data) as folder:
        take_up_unfinished(folder.layout)
        assert "0 days left" in status("--calendar 2027-01-01 --min-days-left 1", 1)["problems"][0]


@pytest.mark.parametrize("spoil", [truncate, lambda path: path.unlink()])
@pytest.mark.parametrize(
    "pattern", ["packs/hard.*", "packs/*.json", "packs/*/*", "deals/night*/*", "imports/*"]
)
def test_damage_is_a_problem(status, on_data, data, pattern, spoil):
    on_data("withdraw easy:1")
    (path,) = data.glob(pattern)
    spoil(path)
    assert str(path.parent) in status("--calendar 2027-01-01", status=1)["problems"][0]


def test_the_age_limit(status):
    status("--max-age 3")
    assert "3 days ago" in status("--max-age 2", status=1)["problems"][0]


def test_a_mistyped_year_does_not_hide_a_stall(status, on_data):
    on_data("nightly --date 2072-01-08 --deals 1")
    assert status("--max-age 2", status=1)["nights_far_ahead"] == ["2072-01-08"]


@pytest.mark.parametrize("options", ["", "--week rising", "--pack easy --limit 5"])
@pytest.mark.parametrize("first", ["2026-01-01", "2027-01-06", "2027-03-01"])
def test_the_days_left_are_those_of_the_export(status, exported, first, options):
    calendar = f"--calendar {first} {options}"
    left = sum(day >= "2027-01-08" for day in exported(calendar)[1])
    assert status(f"{calendar} --min-days-left {left}")["calendar"]["days_left"] == left
    status(f"{calendar} --min-days-left {left + 1}", status=1)


def test_drift_fails_only_on_request(status, data, monkeypatch):
    (data / "deals" / "drift.json").unlink()
    flagged = [{"name": "2027-01-05", "drifted": ["won"]}]
    monkeypatch.setattr(drift, "source_figures", lambda store: flagged)
    assert status()["drift"][0]["drifted"] == ["Won"]
    status("--no-drift", status=1)


def test_kept_drift_flags_serve_only_the_deals_that_they_are_of(status, on_data, data, monkeypatch):
    flagged = {"sources": [{"name": "2027-01-06", "drifted": ["won"]}]}
    monkeypatch.setattr(pipeline._report, "write_report", lambda *_: flagged)
    assert on_data("nightly --date 2027-01-06 --deals 1 --json").rows[0]["drift"] == ["2027-01-06"]
    on_data("withdraw easy:1")
    assert status()["last_night"]["drifted"] == ["Won"]
    shutil.rmtree(data / "deals" / "night-2027-01-05")
    assert status()["drift"] == []
    truncate(data / "deals" / "drift.json")
    assert status()["drift"] == []


def test_a_wrong_folder_or_limit_is_bad_usage(on_data, tmp_path):
    assert "no folder" in crescent("status", "--data", tmp_path / "typo", status=2).err
    assert "holds no packs" in crescent("status", "--data", tmp_path, status=2).err
    assert "needs --calendar" in on_data("status --min-days-left 3", status=2).err
