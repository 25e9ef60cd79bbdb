"""Every command goes by the lineup, and only --renumber moves it."""

import datetime
import json
import shutil
from pathlib import Path

import pytest

import pipeline
from pipeline._grading.levels import LEVELS
from tests.export.exported import FORMATS, contents, read_json, read_rows
from tests.site.conftest import USUAL
from tests.site.published import days_of, lineup

RISING = ["easy", "easy", "medium", "medium", "medium", "hard", "hard"]


def test_a_number_or_a_date_means_what_players_see_with_no_flags(export, crescent, data):
    seen = export(USUAL)
    moved = next(r for r in pipeline.read_pack("hard", data) if r["number"] != r["position"])
    for name in (f"hard:{moved['number']}", "2027-01-08"):
        assert crescent("hint --json", name).json["id"] == seen[name]
        assert crescent("withdraw --json", name).json["id"] == seen[name]
    table = crescent("find --withdrawn --where", f"id = '{moved['id']}'").out.splitlines()
    assert dict(zip(*map(str.split, table), strict=True))["number"] == str(moved["number"])
    assert "runs from 2027-01-04 to 2027-01-21" in crescent("hint 2026-01-01", status=2).err


@pytest.mark.parametrize("command", ["withdraw hard:1", "show hard:1", "status", "report"])
@pytest.mark.parametrize("option", ["--order difficulty", "--calendar 2027-01-04"])
def test_other_commands_take_none_of_its_options(crescent, command, option):
    assert "No such option" in crescent(f"{command} {option}", status=2).err


@pytest.mark.parametrize("form", FORMATS)
def test_later_exports_choose_rows_and_change_no_number(export, data, form):
    whole = export(USUAL)
    part = export("--pack hard,any --limit 2", form, "part")
    first = [row for row in pipeline.scan(data).collect().to_dicts() if row["position"] <= 2]
    assert set(part.values()) == {row["id"] for row in first if row["pack"] in ("hard", "any")}
    assert part.items() < whole.items()
    assert lineup(data) == whole == export("", form, "part")


def test_the_numbers_that_a_limit_leaves_out_are_gaps_for_the_game(export):
    export(USUAL, "json")
    numbers = export("--limit 1")
    gaps = read_json(Path("site/data/index.json"))["gaps"]
    assert gaps
    for level in LEVELS:
        (number,) = (int(name.split(":")[1]) for name in numbers if name.startswith(level))
        assert gaps.get(level) == ([[1, number - 1]] if number > 1 else None)


def test_a_first_calendar_only_adds_and_is_recorded(export, data):
    numbers = export("--order difficulty")
    with_days = export("--calendar 2027-01-04")
    assert numbers.items() < with_days.items()
    assert lineup(data) == with_days == export()


@pytest.mark.parametrize(
    "options", ["--order position", "--calendar 2027-01-05", "--week rising", "--daily few"]
)
def test_an_option_that_would_move_one_is_refused_even_on_a_clean_machine(
    export, crescent, data, options
):
    before = export(USUAL)
    crescent("collect few hard:1 easy:2")
    said = crescent(f"export --format csv --out new.csv {options}", status=2).err
    assert USUAL in said and "--renumber" in said
    assert (lineup(data), Path("new.csv").exists()) == (before, False)
    assert "Renumbered" in crescent(f"export --format web --out site {options} --renumber").err
    assert lineup(data) == export() != before


def test_an_empty_option_ends_it_but_only_with_renumber(export, crescent):
    in_turn = export(USUAL)
    export("--daily days --week rising --renumber")
    assert "--renumber" in crescent("export --format web --out site --daily ''", status=2).err
    assert export("--daily '' --week '' --renumber") == in_turn
    export("--daily days --week rising --renumber")
    assert days_of(export("--calendar '' --renumber")) == {}
    crescent("export --format web --out site --order '' --renumber", status=2)


def test_a_calendar_draws_on_more_packs_only_with_renumber(export):
    narrow = days_of(export(f"{USUAL} --pack easy"))
    assert days_of(export(USUAL)) == narrow
    assert len(days_of(export(f"{USUAL} --renumber"))) == 3 * len(narrow)


def test_packs_alone_hold_the_lineup_and_a_rebuilt_manifest_moves_nothing(export, crescent, data):
    before = export(USUAL)
    shutil.copytree(data / "packs", "clone/packs")
    Path("clone/packs/manifest.json").unlink()
    crescent("verify --repair", data=Path("clone"))
    assert export(out="other", data=Path("clone")) == before


def test_the_days_go_to_the_levels_in_turn(export, data):
    days = days_of(export("--calendar 2028-02-20"))
    first = datetime.date(2028, 2, 20)
    assert list(days) == [str(first + datetime.timedelta(day)) for day in range(18)]
    packs = [[row["id"] for row in pipeline.read_pack(level, data)] for level in LEVELS]
    assert list(days.values()) == [deal for turn in zip(*packs, strict=True) for deal in turn]


def test_the_calendar_ends_with_the_last_date(export):
    assert list(days_of(export("--calendar 9999-12-30"))) == ["9999-12-30", "9999-12-31"]


@pytest.mark.parametrize(
    ("first", "week"),
    [("2027-02-01", "rising"), ("2027-02-06", "Hard,easy,easy,easy,easy,easy,medium")],
)
def test_each_weekday_has_its_level_until_one_runs_out(export, crescent, data, first, week):
    levels = RISING if week == "rising" else week.lower().split(",")
    days = days_of(export(f"--calendar {first} --week {week}"))
    start = datetime.date.fromisoformat(first)
    *dates, end = (start + datetime.timedelta(day) for day in range(len(days) + 1))
    packs = dict(pipeline.scan(data).select("id", "pack").collect().rows())
    assert {str(date): levels[date.weekday()] for date in dates} == {
        date: packs[deal] for date, deal in days.items()
    }
    assert all(row["date"] for row in pipeline.read_pack(levels[end.weekday()], data))
    crescent("nightly --date 2027-01-06 --deals 8")
    assert days.items() < export().items()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--week rising", "needs --calendar"),
        ("--daily days", "needs --calendar"),
        ("--calendar 2027-02-01 --pack any", "a calendar needs easy, medium or hard"),
        ("--calendar 2027-02-01 --week easy,hard", "seven levels"),
        ("--calendar 2027-02-01 --week any,any,any,any,any,any,any", "not 'any'"),
        ("--calendar 2027-02-01 --week rising --pack easy", "needs --pack medium"),
        ("--calendar 2027-02-01 --daily Hard", "name of a pack"),
    ],
)
def test_a_wrong_calendar_is_explained(crescent, data, options, cause):
    assert cause in crescent(f"export --format json --out x {options}", status=2).err
    assert lineup(data) == {}


def test_a_daily_collection_may_be_named_before_it_exists_and_is_then_safe(export, crescent, data):
    assert days_of(export(f"{USUAL} --daily days")) == {}
    crescent("nightly --date 2027-01-06 --deals 4 --daily Days")
    crescent("collect other hard:1")
    seen = export("--pack all --collection all")
    assert list(days_of(seen).values()) == [row["id"] for row in pipeline.read_pack("days", data)]
    assert {name.split(":")[0] for name in seen if ":" in name} == {*LEVELS, "any", "other"}
    stored = contents(data)
    for line in ("collect days --remove", "collect DAYS hard:1 --replace"):
        assert "deals of the day" in crescent(line, status=2).err
    assert contents(data) == stored
    crescent("collect days hard:1 --append")
    assert export("--pack all --collection all") == seen | {"2027-01-07": seen["hard:1"]}


def test_a_daily_collection_goes_by_weekday_and_each_day_is_on_one_row(crescent, export):
    steps = crescent("collect days hard:1 easy:1 medium:1 easy:2 medium:2 --json").out
    ids = [json.loads(line)["id"] for line in steps.splitlines()]
    seen = export("--calendar 2027-01-04 --daily days --week rising --pack easy --limit 1", "json")
    assert list(days_of(seen).values()) == [ids[1], ids[3], ids[2], ids[4]]
    rows = read_rows(Path("deals.json"), "json")
    assert [(row["collection"], row["number"], bool(row["date"])) for row in rows] == [
        (None, 1, False),
        *(("days", number, True) for number in (2, 3, 4, 5)),
    ]


def test_all_means_every_collection_unless_one_has_that_name(crescent, export):
    def collections():
        seen = export("--collection all --pack easy --renumber")
        return {name.split(":")[0] for name in seen} - {"easy"}

    assert collections() == set()
    crescent("collect a hard:1")
    crescent("collect b hard:2")
    assert collections() == {"a", "b"}
    crescent("collect All hard:3")
    assert collections() == {"All"}


def test_another_first_day_moves_no_number(export):
    export("--order difficulty --limit 2 --calendar 2027-01-04", "csv")
    before, after = export("", "json"), export("--calendar 2027-01-05 --renumber", "json")
    assert all(after[name] == deal for name, deal in before.items() if ":" in name)
