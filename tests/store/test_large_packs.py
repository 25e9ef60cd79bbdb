"""A large pack gets a night's rows at its end, and is not written anew. Here all are large."""

import polars as pl
import pytest

import pipeline
from pipeline._grading.levels import PACKS
from pipeline._store.sealed import footer_of
from tests.factory.stores import NEXT_NIGHT, REGENERATE, clone_of, copy_over
from tests.releases.cases import Case, export_as
from tests.support.stored_rows import pack_rows


@pytest.fixture(autouse=True)
def all_are_large(live, monkeypatch):
    monkeypatch.setattr("pipeline._store.derived.LARGE_PACK", 0)


def groups_after_checking(data):
    """Two other programs must read the rows of the log."""
    logged = pipeline.scan(data).collect()
    for pack, rows in pack_rows(data).items():
        assert rows == logged.filter(pack=pack).select(*rows[0]).sort("position").to_dicts()
        assert rows == pl.read_parquet(data / "packs" / f"{pack}.parquet").to_dicts()
    return [int(footer_of(data / "packs" / f"{pack}.parquet")["groups"]) for pack in PACKS]


def test_a_night_extends_the_packs(crescent, data):
    before = groups_after_checking(data)
    crescent(NEXT_NIGHT)
    assert groups_after_checking(data) == [count + 1 for count in before]
    crescent("nightly --date 2027-01-07 --per-level any=1")
    assert groups_after_checking(data)[-1] == before[-1] + 2
    crescent("verify")


@pytest.mark.parametrize("undo", [[], ["--undo"]])
def test_a_withdrawal_rewrites_only_the_pack_of_its_deal(crescent, data, undo):
    crescent(NEXT_NIGHT)
    before = groups_after_checking(data)
    crescent("withdraw", *undo, "easy:1" if undo else "easy:2")
    easy, *others = groups_after_checking(data)
    assert easy < before[0] and others == [count + 1 for count in before[1:]]
    crescent("verify")


def test_an_earlier_releases_stand_in_gives_its_day_back_in_its_pack(crescent, data, tmp_path):
    old = Case.named("format-3/site")
    data = old.copy_to(tmp_path / "old")
    export_as(old.expected["exports"][old.expected["usual"]], crescent, data)
    assert any(row["date"] for row in pack_rows(data)["any"])
    withdrawn = pipeline.scan(data).filter("withdrawn").collect()["id"]
    crescent("withdraw --undo", *withdrawn, data=data)
    groups_after_checking(data)
    assert not any(row["date"] for row in pack_rows(data)["any"])


def test_a_deal_that_has_waited_for_its_day_gets_it_in_the_pack(crescent, data, tmp_path):
    week = "--calendar 2027-01-04 --week hard,easy,hard,hard,hard,hard,easy"
    crescent(f"export --format csv --out {tmp_path / 'deals.csv'} {week} --renumber")
    waiting = [row["id"] for row in pipeline.read_pack("easy", data) if not row["date"]]
    crescent("nightly --date 2027-01-07 --per-level hard=5")
    assert any(row["date"] for row in pack_rows(data)["easy"] if row["id"] in waiting)
    groups_after_checking(data)


def test_the_pack_of_an_earlier_edition_is_not_extended(crescent, data):
    crescent(REGENERATE)
    backup = clone_of(data)
    crescent("build --regenerate --seed 1 --deals 12")
    copy_over(backup, data)
    crescent(NEXT_NIGHT)
    groups_after_checking(data)
