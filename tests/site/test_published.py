"""An export and `status` both know what the site shows."""

import datetime
import json
import shutil
from pathlib import Path

import pytest

import pipeline
from crescent_core import InputError
from tests.cli.running import crescent
from tests.factory.stores import file_bytes, truncate
from tests.site.conftest import SETTINGS
from tests.site.published import published


def changes(before, after):
    moved = sum(after.get(key, deal) != deal for key, deal in before.items())
    return moved, len(before.keys() - after.keys())


@pytest.mark.parametrize(
    "options",
    [
        "--order position",
        "--limit 4",
        "--pack easy,medium,hard",
        "--calendar 2027-01-05",
        "--week rising",
        "--daily few",
        "--collection other --pack all",
    ],
)
def test_a_change_is_counted_and_needs_renumber(settings, options):
    crescent("collect", "few", "hard:1", "easy:2")
    crescent("collect", "other", "hard:1")
    settings.write_text(SETTINGS + "pack = 'all'\ncollection = 'few'")
    crescent("export")
    before, files = published(), file_bytes(Path("site"))
    said = crescent("export", *options.split(), status=2).err
    assert file_bytes(Path("site")) == files
    assert "changes what" not in crescent("export", *options.split(), "--renumber").err
    for noun, old, new in zip(("number", "date"), before, published(), strict=True):
        for count, fate in zip(changes(old, new), ("given to", "dropped"), strict=True):
            assert (f"{count} {noun}{'s' * (count != 1)} {fate}" in said) == bool(count)


def test_without_a_file_it_warns_and_goes_on(settings):
    crescent("export")
    settings.rename("named.toml")
    with pytest.raises(InputError, match="--renumber"):
        pipeline.export(config="named.toml", limit=1)
    said = crescent("export", "--format", "web", "--out", "site", "--limit", 1).err
    assert said.startswith("Warning: this export changes what site had published")
    assert len(published()[0]) == 4


@pytest.mark.parametrize("more", ["", "pack = 'hard'", "daily = 'days'", "limit = 2"])
def test_withdrawals_and_their_stand_ins_are_no_change(settings, more):
    crescent("collect", "days", "any:9", "hard:2", "easy:1")
    settings.write_text(SETTINGS + more)
    crescent("export")
    first, shown = published(), []
    for _ in range(2):
        shown.append(published()[1]["2027-01-04"])
        crescent("withdraw", "2027-01-04")
        assert "still shows 1 withdrawn deal, last " + shown[-1] in crescent("status", status=1).out
        crescent("export")
        crescent("status")
        assert changes(first[1], published()[1]) == (1, 0)
    crescent("withdraw", "2027-01-04", shown[1], "--undo")
    crescent("export")
    assert published() == first


@pytest.mark.parametrize("name", ["hard:1", "hard:10", "2027-01-04"])
def test_an_export_names_the_deals_whose_withdrawal_a_backup_lacks(settings, name):
    crescent("collect", "days", "easy:1")
    settings.write_text(SETTINGS + "daily = 'days'\npack = 'hard'")
    shutil.copytree("data", "backup")
    (withdrawn,) = crescent("withdraw", name, "--json").rows
    for _ in range(2):
        assert "Warning" not in crescent("export").err
    said = crescent("export", "--data", "backup").err
    assert f"brings 1 withdrawn deal back to site: {withdrawn['id']}." in said


def test_a_damaged_site_can_be_exported_again(settings):
    crescent("export")
    before = published()
    truncate(Path("site/data/packs/hard/0.json"))
    crescent("export")
    assert published() == before


def test_status_counts_the_days_of_the_site_too(settings, monkeypatch):
    monkeypatch.setattr("pipeline._dates.today", lambda: datetime.date(2027, 1, 6))
    assert "nothing is exported there" in crescent("status").out
    crescent("export", "--limit", 2)
    (state,) = crescent("status", "--min-days-left", 5, "--json", status=1).rows
    assert state["site"]["calendar"] == {"days_left": 4, "last_day": "2027-01-09"}
    assert (state["calendar"]["days_left"], len(state["problems"])) == (28, 1)
    crescent("status", "--min-days-left", 4)


def test_a_daily_collection_fills_the_calendar_and_is_not_listed(settings):
    steps = ["hard:1", "easy:1", "medium:1", "easy:2", "medium:2"]
    ids = [row["id"] for row in crescent("collect", "days", *steps, "--json").rows]
    settings.write_text(SETTINGS + "daily = 'days'\npack = 'any'\nlimit = 1")
    crescent("export")
    numbers, dates = published()
    assert (list(numbers), list(dates.values())) == (["any:1"], ids)
    crescent("export", "--week", "rising", "--format", "json", "--out", "week.json")
    week = json.loads(Path("week.json").read_bytes())
    assert list(week["calendar"].values()) == [ids[1], ids[3], ids[2], ids[4]]
    dated = {deal["date"]: deal["id"] for deal in week["deals"] if deal["date"]}
    assert (dated, len(week["deals"])) == (week["calendar"], 5)


def test_all_means_every_collection_unless_one_has_that_name(settings):
    def exported():
        crescent("export", "--collection", "all", "--pack", "easy", "--renumber")
        return {place.partition(":")[0] for place in published()[0]} - {"easy"}

    assert exported() == set()
    crescent("collect", "a", "hard:1")
    crescent("collect", "b", "hard:2")
    assert exported() == {"a", "b"}
    crescent("collect", "All", "hard:3")
    assert exported() == {"All"}
