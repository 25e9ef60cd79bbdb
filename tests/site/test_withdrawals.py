"""`withdraw`, and the stand-ins that take the days."""

import shutil
from pathlib import Path

import pytest

import pipeline
from tests.export.exported import FORMATS, contents, read_json
from tests.site.conftest import USUAL
from tests.site.published import days_of, lineup

NIGHT = "--night 2027-01-05"


def rows_of(data):
    return {row["id"]: row for row in pipeline.scan(data).collect().to_dicts()}


def withdrawn(data):
    return {deal for deal, row in rows_of(data).items() if row["withdrawn"]}


@pytest.mark.parametrize(
    ("what", "options"), [("hard:1 easy:2 any:1", "--limit 3"), (NIGHT, "--week rising")]
)
def test_no_other_deal_moves_and_undo_brings_all_back(crescent, export, data, what, options):
    before = export(f"{USUAL} {options}")
    crescent(f"withdraw {what}")
    after, gone = export(options), withdrawn(data)
    assert len(gone) == (8 if what == NIGHT else 3)
    assert {
        name: deal for name, deal in before.items() if deal not in gone
    }.items() <= after.items()
    assert not gone & set(after.values())
    assert days_of(after).keys() == days_of(before).keys()
    crescent(f"withdraw {what} --undo")
    assert export(options) == before


@pytest.mark.parametrize("form", FORMATS)
def test_a_withdrawn_deal_is_in_no_export(crescent, export, data, form):
    crescent("collect top hard:1 hard:2")
    seen = export(f"{USUAL} --pack all --collection top", form)
    crescent("withdraw top:1")
    after = export("--pack all --collection top", form)
    assert (after["top:2"], seen["top:1"] in after.values()) == (seen["top:2"], False)
    written = b"".join(contents(Path("site" if form == "web" else f"deals.{form}")).values())
    gone = rows_of(data)[seen["top:1"]]
    assert gone["id"].encode() not in written and gone["board"].encode() not in written


def test_a_stand_in_is_a_new_deal_of_the_same_level_in_every_copy(crescent, export, data):
    before, known = export(USUAL), rows_of(data)
    twin = shutil.copytree(data, Path("twin"))
    days = ["2027-01-04", "2027-01-05", "2027-01-06"]
    results = pipeline.withdraw(days, data=data, reason="unfair")
    after, rows = export(), rows_of(data)
    for day, result in zip(days, results, strict=True):
        stand_in = rows[after[day]]
        assert (result["id"], result["stand_in"]) == (before[day], after[day])
        assert (stand_in["level"], stand_in["clear"]) == (rows[before[day]]["level"], True)
        assert stand_in["id"] not in known and stand_in["pack"] is None
    for day in reversed(days):
        pipeline.withdraw([day], data=twin)
    assert lineup(twin) == after
    crescent("verify")


def test_a_stand_in_takes_one_day_even_if_it_is_collected_for_the_calendar(crescent, export):
    crescent("collect days hard:1")
    export(f"{USUAL} --daily days")
    stand_in = crescent("withdraw 2027-01-04 --json").json["stand_in"]
    crescent("collect days --append", stand_in, "easy:1")
    seen = export()
    assert days_of(seen) == {"2027-01-04": stand_in, "2027-01-05": seen["easy:1"]}


def test_a_deal_whose_stand_in_is_withdrawn_too_leaves_no_empty_day(crescent, export):
    crescent("collect days hard:1 hard:2")
    export(f"{USUAL} --daily days")
    stand_in = crescent("withdraw 2027-01-04 --json").json["stand_in"]
    export("--daily later --renumber")
    crescent("withdraw", stand_in)
    assert list(days_of(export("--daily days"))) == ["2027-01-04"]


def test_a_night_fills_the_days_that_an_earlier_release_left_empty(crescent, export):
    case = Path(__file__).parents[1] / "releases/format-3/site"
    old = shutil.copytree(case / "data", Path("old/data"))
    expected = read_json(case / "expected.json")
    export(" ".join(expected["exports"][expected["usual"]]["options"]), data=old)
    before = days_of(lineup(old))
    crescent("nightly --date 2027-02-01 --deals 1", data=old)
    after = days_of(lineup(old))
    assert before.items() < after.items()
    assert any(day < max(before) for day in after.keys() - before.keys())


def test_repeating_changes_nothing_but_a_new_reason(crescent, export, data):
    export(USUAL)
    assert crescent("withdraw any:1 --json --reason жалоба").json["changed"]
    stored = contents(data)
    assert "already withdrawn" in crescent("withdraw any:1").out
    assert "was not withdrawn" in crescent("withdraw any:2 --undo").out
    assert contents(data) == stored
    assert crescent("withdraw any:1 --reason other --json").json["reason"] == "other"


def test_a_deal_with_its_own_reason_outlasts_the_undo_of_its_night(crescent, export, data):
    seen = export()
    crescent("withdraw any:6 --reason own")
    assert "7 of 8 deals withdrawn, 1 earlier" in crescent(f"withdraw {NIGHT} --reason all").out
    assert "1 withdrawn one by one" in crescent(f"withdraw {NIGHT} --undo").out
    assert withdrawn(data) == {seen["any:6"]}


def test_a_withdrawal_outlasts_a_new_edition_and_can_still_be_undone(crescent, export, data):
    seen = export(USUAL)
    crescent("withdraw", seen["easy:1"], seen["any:6"])
    crescent("build --regenerate --deals 20")
    assert seen["easy:1"] not in export("--renumber").values()
    assert "brought back" in crescent("withdraw --undo", seen["any:6"]).out
    assert withdrawn(data) == {seen["easy:1"]}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "name the deals"),
        ("easy:1 hard:7", "has 6 deals"),
        ("easy:1 d00000000000000000000", "no deal with the id"),
        ("easy:1 --night 2027-01-06", "The nearest is 2027-01-05"),
        ("easy:1 --reason \udcff", "--reason"),
    ],
)
def test_one_mistake_withdraws_nothing(crescent, export, data, arguments, cause):
    export()
    assert cause in crescent(f"withdraw {arguments}", status=2).err
    assert withdrawn(data) == set()
