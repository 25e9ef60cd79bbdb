"""What fixes a folder's numbers and dates, and what does not."""

import os
import shutil
from pathlib import Path

import pytest

import pipeline
from pipeline._grading.levels import LEVELS
from tests.export.exported import FORMATS, contents, read_json
from tests.site.conftest import SETTINGS, USUAL
from tests.site.published import days_of, lineup, published

RELEASES = Path(__file__).parents[1] / "releases"


def test_without_a_lineup_there_are_no_numbers_and_only_ids_can_do_harm(crescent, data):
    rows = list(pipeline.read_pack("hard", data))
    assert {(row["number"], row["date"]) for row in rows} == {(None, None)}
    assert lineup(data) == {}
    before = contents(data / "packs")
    for name in ("hard:3", "2027-01-04"):
        said = crescent(f"withdraw {name}", status=2).err
        assert "no lineup" in said and "crescent export" in said
    Path("log.csv").write_text("player,deal,won\nann,hard:3,true\n")
    assert "no lineup" in crescent("rate log.csv", status=2).err
    looked = crescent("hint hard:3 --json")
    assert looked.json["id"] == rows[2]["id"]
    assert "is read as a position" in looked.err
    assert contents(data / "packs") == before
    assert crescent("withdraw --json", rows[2]["id"]).json["withdrawn"]


@pytest.mark.parametrize("form", FORMATS)
def test_the_first_export_fixes_it_and_a_plain_one_follows_it(export, data, form):
    first = export(USUAL, form)
    assert len(first) == 24 + 18
    assert lineup(data) == first
    stored = contents(data)
    assert export("", form) == export("", form, "elsewhere") == first
    assert contents(data) == stored


def test_the_defaults_fix_it_too(export, crescent, data):
    assert days_of(export(form="csv")) == {}
    assert all(row["number"] == row["position"] for row in pipeline.read_pack("easy", data))
    said = crescent("export --format web --out site --order difficulty", status=2).err
    assert "--order position" in said and "--renumber" in said


def test_an_export_that_fails_fixes_nothing_nor_does_the_schema(crescent, data):
    Path("mine.json").write_text("[]")
    crescent(f"export --format json --out mine.json {USUAL}", status=2)
    crescent("export --format schema --out schema.json")
    assert lineup(data) == {}


@pytest.mark.parametrize("run", ["build --deals 20", "nightly --date 2027-01-06 --deals 4"])
def test_a_run_under_an_export_table_fixes_it(settings, crescent, export, data, run):
    crescent(run)
    settings.unlink()
    assert len(lineup(data)) == 28 + 21
    assert export() == lineup(data) == export(USUAL)


def test_difficulty_rises_within_each_release_of_a_level(export, data):
    export(USUAL)
    for level in LEVELS:
        rows = sorted(pipeline.read_pack(level, data), key=lambda row: row["number"])
        assert [row["source"] for row in rows] == ["seed-1"] * 4 + ["night-2027-01-05"] * 2
        for part in (rows[:4], rows[4:]):
            assert part == sorted(part, key=lambda row: row["difficulty"])
    assert all(row["number"] == row["position"] for row in pipeline.read_pack("any", data))


def test_a_first_limit_shapes_it_and_the_other_deals_are_numbered_after(export, data):
    first = export(f"{USUAL} --limit 3 --pack easy,hard")
    rows = {row["id"]: row for row in pipeline.scan(data).collect().to_dicts()}
    assert {rows[deal]["position"] for deal in first.values()} == {1, 2, 3}
    numbers = {f"{pack}:{number}" for pack in ("easy", "hard") for number in (1, 2, 3)}
    assert first.keys() - days_of(first).keys() == numbers
    assert [rows[deal]["pack"] for deal in days_of(first).values()] == ["easy", "hard"] * 3
    assert first.items() < export().items()


def test_a_site_with_a_limit_never_gets_a_hole_in_its_calendar(export, crescent):
    export("--limit 8 --calendar 2027-01-01")
    crescent("nightly --date 2027-01-06 --per-level easy=4")
    crescent("nightly --date 2027-01-07 --per-level medium=2,hard=2")
    assert list(days_of(export("--limit 8"))) == [f"2027-01-{day:02}" for day in range(1, 25)]


def test_later_deals_join_it_as_they_are_published(export, crescent, data):
    first = export(USUAL)
    crescent("nightly --date 2027-01-06 --deals 4")
    assert first.items() < lineup(data).items()
    assert lineup(data).keys() - first.keys() == {
        *("easy:7", "medium:7", "hard:7", "any:7", "2027-01-22", "2027-01-23", "2027-01-24")
    }


def test_a_new_edition_keeps_the_options_and_has_no_lineup_until_an_export(export, crescent, data):
    old = export(USUAL)
    crescent("build --regenerate --seed 2 --deals 8")
    assert lineup(data) == {}
    assert "--renumber" in crescent("export --format web --out site", status=2).err
    assert lineup(data) == {}
    new = export("--renumber")
    assert new == lineup(data) and new["2027-01-04"] != old["2027-01-04"]
    assert read_json(data / "packs/manifest.json")["lineup"]["order"] == "difficulty"


def test_serve_is_a_preview(crescent, data, monkeypatch):
    previews = []

    def look(server):
        previews.append(published(server.RequestHandlerClass.keywords["directory"]))
        raise KeyboardInterrupt

    monkeypatch.setattr("socketserver.BaseServer.serve_forever", look)
    stored = contents(data)
    crescent(f"serve --port 0 {USUAL}")
    assert contents(data) == stored
    crescent(f"export --format web --out site {USUAL}")
    crescent("serve --port 0")
    assert previews == [published()] * 2


def test_a_folder_that_cannot_be_written_is_exported_and_records_nothing(export, data, monkeypatch):
    # Modes would not stop root, who runs the tests in a container.
    stored = contents(data)
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda path, mode: mode != os.W_OK or data != Path(path))
        first = export(USUAL)
    assert contents(data) == stored
    assert export(USUAL) == first


@pytest.mark.parametrize("release", [1, 2, 3])
def test_an_earlier_releases_site_is_not_spoken_for_by_a_casual_export(export, crescent, release):
    case = RELEASES / f"format-{release}" / "site"
    old = shutil.copytree(case / "data", Path("old/data"))
    shutil.copytree(case / "site", "site")
    expected = read_json(case / "expected.json")
    usual = " ".join(expected["exports"][expected["usual"]]["options"])
    numbers, dates = published()
    stored = contents(old / "packs")
    export(form="json", data=old)
    said = crescent("export --format web --out site", data=old, status=2).err
    assert "Keep to that export's options" in said and "crescent withdraw" not in said
    assert contents(old / "packs") == stored
    assert (numbers | dates).items() <= export(usual, data=old).items()
    assert dates.items() <= lineup(old).items()


def test_settings_that_would_move_a_number_stop_the_night(settings, crescent, data):
    crescent("export")
    settings.write_text(SETTINGS.replace("difficulty", "position") + "renumber = true")
    before = lineup(data)
    assert "--renumber" in crescent("nightly --date 2027-01-06 --deals 4", status=2).err
    assert lineup(data) == before


@pytest.mark.parametrize("few", ["--pack easy", "--limit 1", "--pack hard --calendar 2027-01-04"])
def test_a_few_rows_of_a_new_edition_do_not_cut_its_calendar(export, crescent, few):
    export(USUAL)
    crescent("build --regenerate --seed 2 --deals 8")
    export(few, "csv")
    assert len(days_of(export("--renumber"))) == 6
