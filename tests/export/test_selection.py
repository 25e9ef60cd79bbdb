import datetime

import pytest

from pipeline._grading.levels import LEVELS
from pipeline._store.store import Store
from tests.export.exported import read_json, read_rows

CALENDAR = ("--calendar", "2028-02-20")


def test_packs_limit_and_solutions_can_be_chosen(export):
    options = ("--pack", "any", "--pack", "Easy,easy", "--limit", 2, "--no-solutions")
    rows = read_rows(export("jsonl", *options))
    assert [(row["pack"], row["position"], row["solution"]) for row in rows] == [
        (pack, position, None) for pack in ("easy", "any") for position in (1, 2)
    ]


def test_difficulty_rises_within_each_release_of_a_level(export, grown):
    rows = read_rows(export("jsonl", "--order", "difficulty"))
    for level in LEVELS:
        numbered = {row["number"]: row for row in rows if row["pack"] == level}
        for release in Store(grown).manifest.releases:
            positions = release.packs[level].positions
            part = [numbered[number] for number in positions]
            assert sorted(row["position"] for row in part) == list(positions)
            assert part == sorted(part, key=lambda row: row["difficulty"])
    assert {row["pack"] for row in rows if row["number"] != row["position"]} == set(LEVELS)


def test_a_limit_does_not_pick_the_easiest(export):
    rows = read_rows(export("jsonl", "--order", "difficulty", "--limit", 3))
    assert {row["position"] for row in rows} == {1, 2, 3}


@pytest.mark.parametrize("order", ["position", "difficulty"])
@pytest.mark.parametrize("limit", [(), ("--limit", 16)])
def test_later_releases_only_add(export, built, order, limit):
    options = ("--order", order, *limit, *CALENDAR)
    before = read_json(export("json", *options, data=built.data))
    after = read_json(export("json", *options))
    assert len(after["deals"]) > len(before["deals"])
    assert all(row in after["deals"] for row in before["deals"])
    assert before["calendar"].items() <= after["calendar"].items()


def test_the_calendar_gives_every_levelled_deal_one_day_without_gaps(export):
    document = read_json(export("json", *CALENDAR))
    deals = {row["id"]: row for row in document["deals"] if row["pack"] != "any"}
    calendar = document["calendar"]
    first = datetime.date(2028, 2, 20)
    assert list(calendar) == [str(first + datetime.timedelta(day)) for day in range(len(deals))]
    assert calendar == {row["date"]: deal_id for deal_id, row in deals.items()}
    assert [deals[deal_id]["pack"] for deal_id in calendar.values()][:6] == [*LEVELS] * 2


def test_the_calendar_ends_with_the_last_date(export):
    calendar = read_json(export("json", "--calendar", "9999-12-30"))["calendar"]
    assert list(calendar) == ["9999-12-30", "9999-12-31"]
