import datetime

import pytest

RISING = ["easy", "easy", "medium", "medium", "medium", "hard", "hard"]


@pytest.mark.parametrize("first", ["2027-02-01", "2027-02-06"])
@pytest.mark.parametrize("week", ["rising", "Hard,easy,easy,easy,easy,easy,medium"])
def test_each_weekday_has_its_level_until_one_runs_out(exported, first, week):
    levels = RISING if week == "rising" else week.lower().split(",")
    deals, days = exported(f"--calendar {first} --week {week}")
    dates = [
        datetime.date.fromisoformat(first) + datetime.timedelta(n) for n in range(len(days) + 1)
    ]
    assert list(days) == list(map(str, dates[:-1]))
    assert [deals[key]["pack"] for key in days.values()] == [
        levels[d.weekday()] for d in dates[:-1]
    ]
    assert len(set(days.values())) == len(days) >= 7
    assert all(
        deal["date"] for deal in deals.values() if deal["pack"] == levels[dates[-1].weekday()]
    )


def test_a_later_night_only_adds_days(on_data, exported):
    _, days = exported("--week rising")
    on_data("nightly --date 2027-01-06 --deals 8")
    assert days.items() < exported("--week rising")[1].items()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--week rising", "needs --calendar"),
        ("--calendar 2027-02-01 --week easy,hard", "seven levels"),
        ("--calendar 2027-02-01 --week any,any,any,any,any,any,any", "not 'any'"),
        ("--calendar 2027-02-01 --week rising --pack easy", "needs --pack medium"),
    ],
)
def test_a_wrong_week_is_explained(on_data, tmp_path, options, cause):
    assert cause in on_data(f"export --format json {options} --out", tmp_path / "x", status=2).err
