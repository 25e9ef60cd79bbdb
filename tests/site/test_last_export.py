"""The export that is replaced is a second witness, above all after a restore."""

import re
import shutil
from pathlib import Path

import pytest

from tests.export.exported import FORMATS, contents
from tests.site.conftest import USUAL
from tests.site.published import days_of, lineup, published

NIGHT = "nightly --deals 8 --daily days --date"


@pytest.fixture
def restore(data):
    """The first call makes a backup, and later ones put it in the folder's place."""

    def restore():
        if Path("backup").exists():
            shutil.rmtree(data)
            shutil.copytree("backup", data)
        else:
            shutil.copytree(data, "backup")

    return restore


@pytest.fixture
def refusal(crescent):
    """The message of an export that must be refused, and must write nothing."""

    def refusal(options="", form="web"):
        out = Path("site" if form == "web" else f"deals.{form}")
        before = contents(out)
        said = crescent(f"export --format {form} --out {out} {options}", status=2).err
        assert contents(out) == before
        return said

    return refusal


def follow(advice, crescent):
    for date in re.findall(r"\d{4}-\d\d-\d\d", "".join(re.findall(r"--date`: [^.]*", advice))):
        crescent(f"{NIGHT} {date}")
    for command in re.findall(r"`crescent (withdraw [^`]*)`", advice):
        crescent(command)


@pytest.mark.parametrize("form", FORMATS)
def test_no_format_lets_a_number_or_a_date_go_to_another_deal(
    export, crescent, restore, refusal, data, form
):
    restore()
    first = export(USUAL, form)
    restore()
    assert re.search(r"published: \d+ numbers given to another deal", refusal("", form))
    later = "--order difficulty --calendar 2027-01-05"
    assert "published: 17 dates given to another deal" in refusal(later, form)
    assert lineup(data) == {}
    out = "site" if form == "web" else f"deals.{form}"
    said = crescent(f"export --format {form} --out {out} {later} --renumber").err
    assert f"Renumbered {out}: 17 dates given to another deal" in said
    assert export("", form)["2027-01-05"] == first["2027-01-04"]


@pytest.mark.parametrize("form", FORMATS)
def test_nor_a_step_of_a_collection(export, crescent, refusal, form):
    crescent("collect =top hard:1 hard:2")
    export("--collection =top", form)
    crescent("collect =top hard:1 hard:3 --replace")
    assert "1 number given to another deal" in refusal("--collection =top", form)


@pytest.mark.parametrize(
    ("options", "changes"),
    [
        ("--pack all", "2 numbers dropped"),
        ("--pack all --collection few --limit 5", "4 numbers dropped, 3 dates dropped"),
        ("--pack easy,medium,hard --collection few", "6 numbers dropped"),
    ],
)
def test_only_a_web_export_may_drop_nothing(export, crescent, refusal, options, changes):
    crescent("collect few hard:1 easy:2")
    for form in ("web", "json"):
        whole = export(f"{USUAL} --pack all --collection few", form)
    assert f"published: {changes}." in refusal(options)
    assert export(options, "json") == export(f"{options} --renumber") != whole


def test_unlisting_the_daily_collection_is_no_fault(export, crescent):
    crescent("collect days hard:1 easy:2")
    listed = export(f"{USUAL} --daily days --pack all --collection days")
    assert listed.keys() - export().keys() == {"days:1", "days:2"}


@pytest.mark.parametrize(
    ("form", "more"), [("web", "--pack hard --limit 2"), ("sqlite", "--daily days")]
)
def test_withdrawals_and_undos_are_no_fault(export, crescent, form, more):
    crescent("collect days any:2 hard:2 easy:1")
    first = seen = export(f"{USUAL} {more}", form)
    gone = []
    for _ in range(2):
        gone.append(crescent("withdraw 2027-01-04 --json").json["id"])
        before, seen = seen, export(more, form)
        assert [day for day in days_of(before) if seen[day] != before[day]] == ["2027-01-04"]
    crescent("withdraw --undo", gone[1])
    assert export(more, form)["2027-01-04"] == gone[1]
    crescent("withdraw --undo 2027-01-04")
    assert export(more, form) == first


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ("", ["hard:1"]),
        ("", ["any:6"]),
        ("--limit 2", ["2027-01-04"]),
        ("--daily days", ["2027-01-04", "2027-01-04"]),
    ],
)
def test_withdrawals_that_a_backup_lacks_are_named(
    export, crescent, restore, refusal, options, names
):
    crescent("collect days easy:1")
    export(f"{USUAL} {options}")
    restore()
    gone = [crescent("withdraw --json", name).json["id"] for name in names]
    site = export(options)
    restore()
    for deal in gone:
        advice = refusal(options)
        assert f"`crescent withdraw {deal}`" in advice and "Keep to" not in advice
        follow(advice, crescent)
    assert export(options) == site


def test_an_undo_from_before_the_export_explains_nothing(export, crescent, restore, refusal):
    export(USUAL)
    crescent("withdraw any:1")
    crescent("withdraw any:1 --undo")
    restore()
    crescent("withdraw any:1")
    export()
    restore()
    assert "1 withdrawn deal brought back" in refusal()


def test_a_backup_from_before_the_lineup_records_that_first(export, crescent, restore, refusal):
    restore()
    export(USUAL)
    crescent("withdraw hard:1")
    site = export()
    restore()
    assert "crescent withdraw" not in refusal()
    advice = refusal(USUAL)
    assert "Record the lineup first" in advice
    export(USUAL, out="another")
    follow(advice, crescent)
    assert export() == site


def test_a_withdrawal_from_before_the_calendar_is_repeated_before_it(
    export, crescent, restore, refusal
):
    export("--order difficulty")
    restore()
    gone = crescent("withdraw medium:1 --json").json["id"]
    site = export(USUAL)
    restore()
    advice = refusal(USUAL)
    assert gone in advice and "Record the lineup" not in advice
    follow(advice, crescent)
    assert export(USUAL) == site


def test_a_name_that_csv_has_to_escape_is_a_witness_too(export, crescent):
    crescent("collect 'a;=4' hard:1")
    export("--collection 'a;=4'", "csv")
    crescent("collect 'a;=4' hard:2 --replace")
    crescent("export --format csv --out deals.csv --collection 'a;=4'", status=2)


@pytest.mark.parametrize(
    ("options", "tonight_ran_first"), [("", True), ("--daily days", False), ("--week rising", True)]
)
def test_the_advice_after_a_restore_leads_back_to_the_site(
    export, crescent, restore, refusal, options, tonight_ran_first
):
    crescent(f"{NIGHT} 2027-01-05")
    export(f"{USUAL} {options}")
    restore()
    crescent("withdraw hard:6")
    for date in ("2027-01-07", "2027-01-06"):
        crescent(f"{NIGHT} {date}")
    crescent("withdraw easy:8 any:9 2027-01-11")
    site = export()
    restore()
    if tonight_ran_first:
        crescent(f"{NIGHT} 2027-01-08")
    advice = refusal()
    problems = crescent("status --out site", status=1).out
    for said in (advice, problems):
        assert "`crescent nightly --date`: 2027-01-07, 2027-01-06." in said
        assert ("Restore it again" in said) == tonight_ran_first
    restore()
    follow(advice, crescent)
    assert export() == site
    crescent("status --out site")


def test_a_site_of_an_earlier_release_tells_its_withdrawals_too(export, crescent, restore, refusal):
    export(USUAL)
    restore()
    gone = crescent("withdraw any:2 --json").json["id"]
    export()
    Path("site/data/record.json").unlink()
    restore()
    assert f"`crescent withdraw {gone}`" in refusal()


@pytest.mark.parametrize("form", FORMATS)
def test_a_damaged_export_can_be_made_again(export, form):
    before = export(USUAL, form)
    path = Path("site/data/packs/hard/0.json" if form == "web" else f"deals.{form}")
    whole = path.read_bytes()
    path.write_bytes(whole[: -len(whole) // 40])
    assert export("", form) == before


def test_status_and_export_agree_that_a_site_is_behind(export, crescent):
    export(USUAL)
    gone = crescent("withdraw hard:1 --json").json["id"]
    assert f"still shows 1 withdrawn deal: {gone}" in crescent("status --out site", status=1).out
    export()
    assert "All is well" in crescent("status --out site").out
    assert gone not in published()[0].values()


def test_a_night_that_was_withdrawn_whole_is_missed_too(export, crescent, restore, refusal):
    export()
    restore()
    crescent(f"{NIGHT} 2027-01-06")
    crescent("withdraw --night 2027-01-06")
    site = export()
    restore()
    assert "--date`: 2027-01-06." in crescent("status --out site", status=1).out
    follow(refusal(), crescent)
    assert export() == site


def test_the_advice_covers_bands_that_the_backup_lacks(crescent, export, restore, refusal):
    move_band = "calibrate --band hard=90..96"
    export(USUAL)
    restore()
    crescent(move_band)
    crescent("withdraw hard:1")
    shown = export()
    restore()
    advice = refusal()
    assert "`crescent calibrate`" in advice
    crescent(move_band)
    follow(advice, crescent)
    assert export() == shown


def test_a_new_edition_is_not_said_to_bring_withdrawn_deals_back(crescent, export):
    crescent("withdraw", export()["any:1"])
    export()
    crescent("build --regenerate --seed 2 --deals 8")
    told = crescent("export --format web --out site --renumber").err
    assert "1 withdrawn deal replaced" in told and "brought back" not in told
