"""What `status` tells the operator and the operator's scripts."""

import shutil

import pytest

from pipeline._factory import run
from tests.export.exported import contents
from tests.site.published import days_of

STALLED = "nightly --date 2027-01-06 --deals 8 --minutes 0.000001"


@pytest.fixture
def status(crescent):
    def ask(options="", status=0):
        answer = crescent(f"status --json {options}", status=status).json
        text = crescent(f"status {options}", status=status).out
        assert answer["ok"] == (status == 0) == (not answer["problems"]) == ("All is well" in text)
        assert all(problem in text for problem in answer["problems"])
        return answer

    return ask


def test_a_sound_folder_is_described_and_left_alone(status, crescent, data):
    before = contents(data)
    answer = status()
    assert answer["packs"] == {"easy": 6, "medium": 6, "hard": 6, "any": 6}
    assert answer["last_night"] == {"date": "2027-01-05", "age_days": 3, "added": 8, "drifted": []}
    assert (answer["drift"], answer["unfinished"], answer["running"]) == ([], None, False)
    assert "2027-01-05, 3 days ago" in crescent("status").out
    assert contents(data) == before


def test_withdrawn_deals_are_counted_apart(status, crescent, export):
    seen = export()
    crescent("withdraw hard:1 hard:2 --reason", "dull\x1b")
    assert r"dull\x1b" in crescent("status").out
    answer = status()
    assert (answer["packs"]["hard"], answer["withdrawn"]["hard"]) == (4, 2)
    crescent("withdraw --night 2027-01-05")
    latest = [each["what"] for each in status()["latest_withdrawals"]]
    assert latest == [seen["hard:1"], seen["hard:2"], "night-2027-01-05"]


def test_a_night_that_never_finishes_is_caught_unless_a_run_is_at_work(
    status, crescent, monkeypatch
):
    crescent(STALLED)
    assert "night-2027-01-06 is unfinished" in status(status=1)["problems"][0]
    seen, grade = [], run.carry_out

    def look_first(*task):
        if not seen:
            seen.append(status()["unfinished"])
        return grade(*task)

    with monkeypatch.context() as patch:
        patch.setattr(run, "carry_out", look_first)
        crescent("nightly --date 2027-01-06 --deals 8")
    assert (seen[0]["deals"], seen[0]["at_work"]) == (8, True)
    assert status()["unfinished"] is None


def test_so_is_the_first_night_of_a_folder(status, crescent, data):
    shutil.rmtree(data)
    crescent(STALLED)
    assert sum(status(status=1)["packs"].values()) == 0


@pytest.mark.parametrize(
    "pattern", ["packs/hard.*", "packs/*.json", "packs/log/000002*.json", "packs/log/*3-*.parquet"]
)
def test_damage_is_a_problem(status, data, pattern):
    path = next(data.glob(pattern))
    path.write_bytes(path.read_bytes()[:99])
    assert path.name in status(status=1)["problems"][0]
    path.unlink()
    status(status=1)


def test_the_age_limit_is_not_fooled_by_a_mistyped_year(status, crescent):
    status("--max-age 3")
    crescent("nightly --date 2072-01-08 --deals 1")
    answer = status("--max-age 2", status=1)
    assert "3 days ago" in answer["problems"][0]
    assert answer["nights_far_ahead"] == ["2072-01-08"]


@pytest.mark.parametrize("options", ["2027-01-06", "2027-03-01 --week rising"])
def test_the_days_left_are_those_of_the_lineup(status, export, options):
    assert "no calendar" in status("--min-days-left 1", status=1)["problems"][0]
    left = sum(day >= "2027-01-08" for day in days_of(export(f"--calendar {options}")))
    assert status(f"--min-days-left {left}")["calendar"]["days_left"] == left
    status(f"--min-days-left {left + 1}", status=1)


def test_a_calendar_that_has_run_out_is_a_problem_with_no_option(status, export, crescent):
    assert max(days_of(export("--calendar 2026-12-21"))) == "2027-01-07"
    assert "no deal for today" in status(status=1)["problems"][0]
    crescent("nightly --date 2027-01-06 --deals 4")
    status()
    assert "The site at site has no deal for today" in status("--out site", status=1)["problems"][0]
    export()
    status("--out site")


def test_the_site_of_the_settings_has_its_days_counted_too(settings, status, crescent):
    assert "nothing is exported there" in crescent("status").out
    crescent("export --format json --out all.json")
    crescent("export --limit 2")
    answer = status("--min-days-left 3", status=1)
    assert (answer["site"]["calendar"]["days_left"], answer["calendar"]["days_left"]) == (2, 14)
    assert len(answer["problems"]) == 1
    status("--min-days-left 2")


def test_a_site_that_has_lost_its_deals_is_a_problem(export, crescent):
    export()
    shutil.rmtree("site/data")
    assert "has lost its deals" in crescent("status --out site", status=1).out


def test_days_of_a_daily_collection_are_said_to_come_from_that(export, crescent):
    export("--calendar 2027-01-04 --daily days")
    assert "`crescent nightly --daily days` adds days" in crescent("status", status=1).out


def test_drift_fails_only_on_request(status, monkeypatch):
    monkeypatch.setattr("pipeline._health.status.drift_flags", lambda _: {"2027-01-05": ["won"]})
    assert status()["drift"][0]["drifted"] == ["Won"]
    status("--no-drift", status=1)


def test_a_wrong_folder_is_bad_usage(crescent, tmp_path):
    assert "no folder" in crescent("status", data=tmp_path / "typo", status=2).err
    assert "does not exist" in crescent("status --out typo", status=2).err
    assert "holds no packs" in crescent("status", data=tmp_path, status=2).err
