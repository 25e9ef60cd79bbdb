"""A site over many nights, with real deals."""

import datetime
import random
import shutil
from pathlib import Path

import pytest

import pipeline
from tests.cli.running import crescent
from tests.factory.stores import truncate
from tests.site.published import published
from tests.support.stored_rows import pack_rows

FIRST = datetime.date(2027, 1, 4)
SETTINGS = f"""
jobs = 1
daily = "days"

[nightly]
per-level = {{ hard = 1, any = 1 }}

[export]
format = "web"
out = "site"
order = "difficulty"
calendar = {FIRST}
week = "rising"
"""


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("pipeline._report.write_report", lambda *_: {"sources": []})
    Path("crescent.toml").write_text(SETTINGS)


def test_thirty_nights_with_withdrawals_move_no_number_and_no_date(monkeypatch):
    dice, numbers, dates, withdrawn = random.Random(1), {}, {}, set()
    for night in range(30):
        today = FIRST + datetime.timedelta(night)
        monkeypatch.setattr("pipeline._dates.today", lambda today=today: today)
        crescent("nightly")
        if night % 4 == 3:
            chosen = dice.choice(sorted(numbers)), dice.choice(sorted(dates))
            withdrawn |= {row["id"] for row in crescent("withdraw", *chosen, "--json").rows}
        crescent("export")
        before, (numbers, dates) = numbers | dates, published()
        now = numbers | dates
        assert {place: now[place] for place in before if before[place] not in withdrawn} == {
            place: deal for place, deal in before.items() if deal not in withdrawn
        }
        assert not withdrawn & set(now.values()) and str(today) in dates
    crescent("status", "--max-age", 0, "--min-days-left", 30)
    days = list(pipeline.read_pack("days"))
    assert [row["level"] for row in days] == ["easy", "medium", "hard"] * 30
    assert {row["pack"] for row in days} == {None}
    assert 0 < sum(row["hint_won"] for row in days[1::3]) < 20


def days(data="data"):
    return [(row["id"], row["level"], row["pack"]) for row in pipeline.read_pack("days", data)]


@pytest.mark.parametrize("grader", [1, 2, 3])
def test_daily_deals_are_extra_and_outlast_repairs_and_editions(grader):
    night = {"date": FIRST, "deals": 4, "grader": grader, "jobs": 1}
    pipeline.nightly("plain", **night)
    pipeline.nightly(**night, daily="days")
    assert pack_rows(Path("data")) == pack_rows(Path("plain"))
    first, stored = days(), pipeline.scan().collect()
    assert [deal[1:] for deal in first] == [("easy", None), ("medium", None), ("hard", None)]
    assert pipeline.nightly(**night, daily="DAYS")["released"] == []
    truncate(next(Path("data/deals").glob("daily-*/*.parquet")))
    assert pipeline.verify(repair=True, jobs=1)["ok"]
    assert "Nothing to change" in crescent("regrade").err
    assert pipeline.scan().collect().equals(stored) and days() == first
    shutil.rmtree("data/deals")
    crescent("withdraw", "--night", FIRST)
    assert pipeline.scan().collect()["withdrawn"].all()


def test_a_night_that_ran_out_of_time_gets_its_daily_deals_too():
    Path("days.toml").write_text(f"data = 'unbroken'\n{SETTINGS}")
    for date in ("2027-01-04", "2027-01-05"):
        pipeline.nightly(date=date, config="days.toml")
    crescent("nightly", "--date", "2027-01-04", "--minutes", 1e-9)
    crescent("nightly", "--date", "2027-01-05", "--daily", "days")
    assert days() == days("unbroken") and len(days()) == 6


def test_a_daily_deal_without_a_stand_in_is_told_of():
    crescent("nightly", "--date", FIRST, "--per-level", "hard=1")
    assert "no stand-in left for 1 deal" in crescent("withdraw", FIRST).err


def test_a_name_that_no_collection_may_have_is_refused_before_the_work():
    assert "name of a pack" in crescent("nightly", "--daily", "Hard", status=2).err
    assert not Path("data").exists()
