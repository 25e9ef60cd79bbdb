"""`calibrate --band`: new bands for the three levels, and further levels."""

import json
import shutil
from dataclasses import replace

import pytest

import pipeline
from pipeline._factory import run
from pipeline._grading.levels import PACKS
from tests.export.exported import contents, read_json
from tests.site.published import exported
from tests.support.commands import try_few_deals

NIGHT = "nightly --date 2027-01-05"
EXPERT = "calibrate --band expert=98..100"


@pytest.fixture(autouse=True)
def _built(crescent):
    crescent("build --deals 8")


def difficulties(name, data):
    return [row["difficulty"] for row in pipeline.read_pack(name, data)]


def test_a_band_holds_from_the_next_night_and_nothing_published_moves(crescent, data, tmp_path):
    export = f"export --format web --out {tmp_path / 'site'} --order difficulty"
    crescent(f"{export} --calendar 2027-01-04 --daily days")
    before, site = pipeline.scan(data).collect(), exported(tmp_path / "site", "web")
    crescent("calibrate --band hard=88..93")
    assert "Hard: 88% to 93% of the crowd" in crescent("calibrate --band 'Easy = 20..40.5'").out
    assert pipeline.scan(data).collect().equals(before)
    crescent(f"{NIGHT} --deals 4 --daily days")
    crescent("withdraw 2027-01-06")
    crescent(export)
    assert site.items() < exported(tmp_path / "site", "web").items()
    later = pipeline.scan(data).collect()[len(before) :].drop_nulls("aim")
    assert later.filter(level="hard")["difficulty"].is_between(88, 93).to_list() == [True] * 3
    assert later.filter(level="easy")["difficulty"].is_between(20, 40.5).to_list() == [True] * 2
    # Each deal is judged by the bands that it was published under.
    assert min(difficulties("hard", data)[:2]) > 96.5
    crescent("verify")


@pytest.mark.parametrize(
    ("forgery", "fault"),
    [
        ({"solution": "R"}, "its solution does not win"),
        ({"difficulty": 99.999}, "its measurements give"),
        ({"difficulty": 50.0}, "outside the band of expert"),
    ],
)
def test_verify_finds_a_wrong_solution_or_grade(crescent, monkeypatch, forgery, fault):
    crescent(EXPERT)
    grade = run.carry_out
    with monkeypatch.context() as patch:
        patch.setattr(run, "carry_out", lambda *task: replace(grade(*task), **forgery))
        crescent("build --per-level expert=1")
    assert fault in crescent("verify", status=1).err


def test_regrade_applies_the_new_bands_to_all(crescent, data):
    crescent("calibrate --band hard=88..93")
    crescent("regrade")
    assert [88 <= each <= 93 for each in difficulties("hard", data)] == [True] * 2
    crescent("verify")


def test_a_further_level_is_filled_topped_up_and_listed_by_the_game(crescent, data, tmp_path):
    packs = [difficulties(pack, data) for pack in PACKS]
    assert "Expert: 98% to 100% of the crowd lose it, and it can be won" in crescent(EXPERT).out
    for _ in range(2):
        crescent("build --per-level expert=2")
    crescent(f"{NIGHT} --per-level expert=1")
    assert [difficulties(pack, data) for pack in PACKS] == packs
    crescent("nightly --date 2027-01-06 --per-level 1")
    assert [each >= 98 for each in difficulties("expert", data)] == [True] * 4
    crescent("export --format web --out", tmp_path / "site")
    (listed,) = read_json(tmp_path / "site/data/index.json")["collections"]
    assert (listed["name"], listed["count"]) == ("expert", 4)
    assert crescent("withdraw expert:3 --json").json["changed"]
    crescent("verify")


def test_games_on_a_further_level_and_on_daily_deals_count_for_their_levels(crescent, data):
    crescent(EXPERT)
    crescent(f"{NIGHT} --per-level expert=2 --daily days")
    crescent("export --format csv --out", data.with_name("deals.csv"))
    data.with_name("log.csv").write_text("player,deal,won\na,expert:2,0\na,days:1,1\n")
    rated = crescent("rate --json", data.with_name("log.csv"))
    places = {(row["level"], row["number"]) for row in map(json.loads, rated.out.splitlines())}
    assert places == {("expert", 2), ("easy", None)}
    assert "tried Expert" in rated.err and "tried Easy" in rated.err


def test_a_further_level_keeps_its_size_in_a_new_edition(crescent, data):
    crescent(EXPERT)
    crescent("build --per-level expert=2")
    crescent("build --regenerate --seed 2")
    assert [row["source"] for row in pipeline.read_pack("expert", data)] == ["seed-2-expert"] * 2


def test_a_further_level_ends_with_its_collection(crescent):
    crescent(EXPERT)
    crescent("build --per-level expert=1")
    crescent("collect Expert --remove")
    crescent(f"{NIGHT} --per-level 1")
    assert "no collections" in crescent("collect").err
    crescent("verify")


@pytest.mark.parametrize(("band", "status"), [("hard=80..90", 2), ("hard=99.99..100", 1)])
def test_a_band_that_cannot_be_had_is_refused_with_one_that_can(
    crescent, monkeypatch, band, status
):
    try_few_deals(monkeypatch)
    refusal = crescent("calibrate --band", band, status=status).err
    crescent(f"calibrate {refusal.partition('found to work is ')[2] or '--none'}")


def test_a_collection_of_that_name_keeps_its_deals(crescent, data):
    crescent("collect Expert easy:1")
    crescent(EXPERT)
    crescent("build --per-level expert=2")
    first, second = difficulties("expert", data)
    assert (first, second >= 98) == (difficulties("easy", data)[0], True)
    crescent("verify")


def test_a_level_takes_no_deals_of_the_day(crescent, tmp_path):
    crescent(EXPERT)
    assert "is a level" in crescent(f"{NIGHT} --daily Expert", status=2).err
    crescent(f"{NIGHT} --deals 1 --daily Days")
    crescent("export --format csv --calendar 2027-01-04 --daily later --out", tmp_path / "out")
    for name in ("days", "later"):
        assert "deals of the day" in crescent(f"calibrate --band {name}=10..20", status=2).err


def test_a_level_that_fills_the_calendar_is_not_listed(crescent, tmp_path):
    crescent(EXPERT)
    crescent("build --per-level expert=1")
    crescent("export --format web --calendar 2027-01-04 --daily expert --out", tmp_path / "site")
    index = read_json(tmp_path / "site/data/index.json")
    assert (index["collections"], index["calendar"]["last"]) == ([], "2027-01-04")


def test_python_sets_a_band_too(crescent, data, tmp_path):
    twin = shutil.copytree(data, tmp_path / "twin")
    pipeline.calibrate(data=twin, band={"expert": (98, 100)}, jobs=1)
    crescent(EXPERT)
    assert contents(twin / "packs") == contents(data / "packs")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("calibrate --band hard=80..90", "medium, 70 to 84, must end before hard, 80 to 90"),
        ("calibrate --band hard=97..90", "from a lower difficulty to a higher one"),
        ("calibrate --band hard=97..101", "100"),
        ("calibrate --band hard", "as in hard=90..97"),
        ("calibrate --band any=1..2", "'any'"),
        ("calibrate --band meduim=60..70", "Write medium"),
        ("calibrate --band stand-ins=60..70", "the stand-ins"),
        ("calibrate --band easy=1..2 --band easy=1..3", "names easy twice"),
        (f"{NIGHT} --per-level expert=1", "`crescent calibrate --band` adds more"),
    ],
)
def test_a_wrong_band_is_refused_and_nothing_is_written(crescent, data, line, message):
    before = contents(data / "packs")
    assert message in crescent(line, status=2).err
    assert contents(data / "packs") == before
