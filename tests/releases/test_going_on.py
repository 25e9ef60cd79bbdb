"""A site of an earlier release goes on under this one, with its cron line and its settings."""

import datetime
import json
import re
import shutil
from pathlib import Path

import pytest

import pipeline
from pipeline._cli.app import run
from pipeline._grading.levels import LEVELS, PACKS
from tests.factory.stores import (
    NIGHT,
    clone_of,
    copy_over,
    file_bytes,
    manifest,
    seen,
    truncate,
)
from tests.releases.cases import SITES, Case, export_as, rows_of
from tests.support.stored_rows import pack_rows

OLDER_GRADERS = [
    "format-1/three-redeals",
    "format-2/three-redeals",
    "format-3/older-grader",
]


def cron_lines(case):
    """Its commands, with smaller nights, and without the options that the changelog removes."""
    for line in re.findall(r"crescent (\w[^&>)]*)", (case.path / "crontab").read_text()):
        name, *options = line.split()
        if name == "nightly":
            size = ["--deals", "4"] if "--deals" in options else ["--per-level", "1"]
            options += [*size, "--jobs", "1"]
        if name == "status":
            options = ["--max-age", "1"]
        yield [name, *options]


def shown_on(site):
    """The id behind each number and each date of a web export."""
    shown = {}
    for path in site.glob("data/packs/*/*.json"):
        for deal in json.loads(path.read_text())["deals"]:
            shown[path.parent.name, deal["number"]] = deal["id"]
    for path in site.glob("data/calendar/*.json"):
        shown |= json.loads(path.read_text())["days"]
    return shown


@pytest.mark.parametrize("name", SITES)
def test_the_cron_line_keeps_every_number_and_date(graded, data, tmp_path, monkeypatch, name):
    case, site = Case.named(name), tmp_path / "site"
    shutil.copytree(case.path, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    lines = list(cron_lines(case))
    if name == "format-1/site":  # Its guide left the export to the operator.
        usual = case.expected["exports"][case.expected["usual"]]["options"]
        lines.append(["export", "--format", "web", "--out", "site", *usual])
    for day in (5, 6):
        monkeypatch.setattr(
            "pipeline._health.dates.today", lambda day=day: datetime.date(2027, 1, day)
        )
        before = shown_on(site)
        assert [run(line) for line in lines] == [0] * len(lines)
        assert before.items() < shown_on(site).items()
    rows = [row for pack in pack_rows(data).values() for row in pack if not row["withdrawn"]]
    shown = shown_on(site)
    assert all(shown[row["pack"], row["number"]] == row["id"] for row in rows)
    assert all(shown[row["date"]] == row["id"] for row in rows if row["date"])


@pytest.mark.parametrize("name", SITES)
def test_an_export_with_other_options_does_not_renumber_the_old_site(crescent, tmp_path, name):
    shutil.copytree(Case.named(name).path, tmp_path, dirs_exist_ok=True)
    before = file_bytes(tmp_path)
    refusal = crescent("export --format web --out", tmp_path / "site", status=None)
    assert (refusal.status in (1, 2), "--renumber" in refusal.err) == (True, True)
    assert file_bytes(tmp_path).items() - before.items() <= {("data/.lock", b"")}


@pytest.mark.parametrize("name", [*OLDER_GRADERS, "format-2/own-hint"])
def test_an_older_graders_folder_keeps_its_rows_and_gets_plain_deals(
    crescent, data, monkeypatch, name
):
    for setting, small in (("_PLAIN_DEALS", 100), ("_TRIED_DEALS", 1), ("_FEWEST_FOUND", 1)):
        monkeypatch.setattr(f"pipeline._grading.calibration.{setting}", small)
    case = Case.named(name)
    before = seen(case.copy_to(data))
    night = crescent("nightly --date 2027-01-05 --per-level 1", *case.hint)
    assert ("Calibrating" in night.err) == bool(case.hint)
    new = [row for row in seen(data) if row["source"] == "night-2027-01-05"]
    assert [row for row in seen(data) if row not in new] == before
    assert sorted(row["pack"] for row in new) == sorted(PACKS)
    assert {(row["aim"], row["grader_version"]) for row in new} == {(None, 3)}
    assert {row["redeals"] for row in new} == {before[0]["redeals"]}
    assert {row["grader_version"] for row in before} < {1, 2}
    assert not manifest(data)["calibration"]["provisional"]
    crescent("verify", *case.hint)


@pytest.mark.parametrize("name", ["format-2/own-hint", "format-3/own-hint"])
def test_a_folder_of_an_own_hint_is_not_added_to_without_it(crescent, data, name):
    before = file_bytes(Case.named(name).copy_to(data))
    assert "--hint-command" in crescent(NIGHT, status=2).err
    assert file_bytes(data) == before


def test_moved_bands_hold_for_later_nights(crescent, data):
    Case.named("format-3/moved-band").copy_to(data)
    crescent(NIGHT)
    assert all(90 <= row["difficulty"] <= 97 for row in pack_rows(data)["hard"])
    assert manifest(data)["calibration"]["hard"] == [90, 97]


@pytest.mark.parametrize("name", ["format-1/three-redeals", "format-3/older-grader"])
def test_an_older_graders_build_can_be_enlarged(crescent, data, name):
    Case.named(name).copy_to(data)
    before = {pack: list(pipeline.read_pack(pack, data)) for pack in PACKS}
    crescent("build --per-level 4")
    for pack, rows in pack_rows(data).items():
        assert (len(rows), rows[: len(before[pack])]) == (4, before[pack])
    crescent("verify")


@pytest.mark.parametrize("name", ["format-1/deepened", "format-3/older-grader"])
def test_regrade_measures_old_rows_again_and_keeps_their_edition(crescent, data, tmp_path, name):
    case = Case.named(name)
    before, editions = seen(case.copy_to(data)), file_bytes(data / "editions")
    edition, sizes = manifest(data)["edition"], manifest(data)["packs"]
    crescent("regrade")
    after = {row["id"]: row for row in seen(data)}
    assert {row["grader_version"] for row in after.values()} == {3}
    for row in before:
        again = after[row["id"]]
        measured = pipeline.grade(row["board"])["difficulty"] if row["verdict"] == "won" else None
        assert again["withdrawn"] == row["withdrawn"]
        assert measured in (None, again["difficulty"])
        assert row["pack"] != "any" or again["position"] == row["position"]
    assert all(len(pack_rows(data)[level]) >= sizes[level]["count"] for level in LEVELS)
    crescent("verify")
    assert editions.items() < file_bytes(data / "editions").items()
    copy_over(data / "editions" / str(edition), tmp_path / "kept" / "packs")
    recorded = case.expected["exports"]["sorted-calendar"]
    assert export_as(recorded, crescent, tmp_path / "kept") == recorded


def test_regrade_changes_nothing_in_a_folder_of_todays_grader(crescent, data):
    before = seen(Case.named("format-3/site").copy_to(data))
    assert "Nothing to change" in crescent("regrade").err
    assert seen(data) == before


@pytest.mark.parametrize("name", ["format-1/editions", "format-3/regenerated"])
def test_an_edition_that_an_earlier_release_kept_still_opens(crescent, data, tmp_path, name):
    copy_over(Case.named(name).path / "data" / "editions" / "1", data / "packs")
    assert [len(list(pipeline.read_pack(pack, data))) for pack in PACKS] == [2] * 4
    crescent("verify")


def test_an_imported_deal_is_still_known_as_one(crescent, data, tmp_path):
    case = Case.named("format-1/site")
    case.copy_to(data)
    guests = {row["id"] for row in rows_of(case.expected["stored"]) if "Гость" in str(row["name"])}
    boards = [row["board"] for row in seen(data) if row["id"] in guests]
    crescent(NIGHT)
    (file := tmp_path / "boards.txt").write_text("\n".join(boards))
    assert "skipped 2 duplicates" in crescent("import", file, data=clone_of(data)).err


@pytest.mark.parametrize("name", SITES)
@pytest.mark.parametrize("file", ["hard.parquet", "manifest.json"])
def test_damage_before_the_upgrade_is_mended_from_the_old_spare_or_named(
    crescent, data, name, file
):
    before = seen(Case.named(name).copy_to(data))
    truncate(data / "packs" / file)
    assert file in crescent("verify", status=1).err
    if name == "format-1/site":
        damaged = file_bytes(data)
        assert file in crescent(NIGHT, status=1).err
        assert file_bytes(data) == damaged
    else:
        crescent("verify --repair")
        assert seen(data) == before


@pytest.fixture
def old_site(tmp_path, monkeypatch):
    """The working directory is a copy of the last release's site."""
    shutil.copytree(Case.named("format-3/site").path, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "site"


@pytest.mark.parametrize("out", ["site", "elsewhere"])
def test_a_night_leaves_the_lineup_to_an_export_with_options_of_its_own(crescent, old_site, out):
    Path("crescent.toml").write_text(f'[export]\nformat = "web"\nout = "{out}"\n')
    before = shown_on(old_site)
    crescent(NIGHT)
    crescent("withdraw hard:4", status=2)
    crescent("export --out site --order difficulty --calendar 2027-01-04 --daily days")
    assert before.items() < shown_on(old_site).items()


def test_a_night_does_not_trust_settings_that_name_no_site_and_no_order(crescent, old_site):
    Path("crescent.toml").write_text('[export]\nformat = "web"\ncalendar = 2027-01-04\n')
    before = shown_on(old_site)
    crescent(NIGHT)
    crescent("export --out site --order difficulty --daily days")
    assert before.items() < shown_on(old_site).items()


def test_a_few_rows_for_another_place_do_not_shape_the_sites_lineup(crescent, old_site):
    before = shown_on(old_site)
    crescent("export --format csv --out few.csv --pack easy --limit 2")
    assert "no lineup yet" in crescent("collect few hard:3", status=2).err
    crescent("export")
    assert shown_on(old_site) == before


def test_the_settings_keep_a_calendar_that_no_night_has_filled(crescent, old_site):
    Path("crescent.toml").write_text('[export]\ncalendar = 2027-01-04\ndaily = "best"\n')
    assert "deals of the day" in crescent("collect best --remove", status=2).err


def test_an_old_stand_in_gets_one_before_there_is_a_lineup(crescent, old_site):
    crescent("withdraw", gone := shown_on(old_site)["2027-01-08"])
    crescent("export")
    assert shown_on(old_site)["2027-01-08"] != gone


def test_a_new_stand_in_is_not_to_be_withdrawn_for_an_old_one(crescent, old_site):
    """As when a restore has lost a withdrawal, for which the old release gave a deal of Any."""
    chunk = json.loads((path := old_site / "data/packs/any/0.json").read_text())
    old = next(deal for deal in chunk["deals"] if deal["date"] == "2027-01-08")
    other = next(deal for deal in chunk["deals"] if not deal["date"])
    other["date"], old["date"] = old["date"], None
    path.write_text(json.dumps(chunk))
    refusal = crescent("export", status=2).err
    assert ("cannot be dealt again" in refusal, "crescent withdraw" in refusal) == (True, False)


@pytest.mark.parametrize("is_upgraded", [True, False])
def test_a_collection_of_format_2_is_never_lost_to_a_copy_without_it(crescent, data, is_upgraded):
    case = Case.named("format-2/site")
    whole = manifest(case.copy_to(data))
    lost = next(each for each in whole["attachments"] if each["kind"] == "collection")
    without = whole | {"attachments": [each for each in whole["attachments"] if each != lost]}
    (data / "packs/manifest.json").write_text(json.dumps(without))
    if is_upgraded:
        shutil.rmtree(data / "deals")
        crescent(NIGHT)
        copy_over(case.path / "data/packs", data / "packs")
        assert "two histories" in crescent("status", status=1).out
    else:
        crescent(NIGHT)
        assert len(list(pipeline.read_pack(lost["name"], data))) == lost["count"]
