"""Withdrawals, collections and ratings, as far as the store and the factory keep them."""

import json
import shutil

import polars as pl
import pytest

from crescent_core.errors import InputError
from pipeline._catalog.withdrawals import Withdrawal, write_withdrawals
from pipeline._cli.app import run
from pipeline._store.publisher import holding
from pipeline._store.store import Store
from tests.factory.stores import (
    NIGHT,
    attached_ids,
    file_bytes,
    keep_packs_only,
    manifest,
    truncate,
)
from tests.support.stored_rows import pack_rows

NAME = "../Эксперт/1"


@pytest.fixture
def ids(crescent, data, tmp_path):
    """Three deals, the last one first, in a table of each kind."""
    crescent("build --deals 12")
    with holding(data) as folder:
        rows = folder.store().scan_deals().head(3).collect().reverse()
        folder.attach("collection", rows.with_columns(extra=1), NAME, {"title": "Трудные"})
        write_withdrawals(
            folder, [Withdrawal(each, "=1+1", "2027-01-05") for each in rows["id"]], {}
        )
    players = pl.DataFrame({"player": ["strong", "weak"], "won": [True, False]})
    rows.select(deal="id").join(players, how="cross").write_csv(log := tmp_path / "log.csv")
    assert run(["rate", str(log), "--data", str(data), "--keep"]) == 0
    return rows["id"].to_list()


def test_they_travel_with_the_packs(crescent, data, ids, tmp_path):
    shutil.copytree(data / "packs", tmp_path / "clone" / "packs")
    store = Store(tmp_path / "clone")
    assert store.attached("collection", NAME).columns == store.columns
    assert store.attached("collection", "other") is None
    [entry] = store.attachments("collection")
    assert (entry.name, entry.count, entry.notes) == (NAME, 3, {"title": "Трудные"})
    assert {path.parent for path in store.layout.published_files()} == {
        store.layout.packs,
        store.layout.attached,
    }
    crescent("verify", data=store.data)


@pytest.mark.grader(1)
def test_the_first_release_must_refuse_them_and_may_open_the_folder_without(data, ids):
    assert manifest(data)["format_version"] == 2
    with holding(data) as folder:
        for each in folder.store().manifest.attachments:
            folder.detach(each.kind, each.name)
    assert manifest(data)["format_version"] == 1
    assert "attachments" not in manifest(data)
    assert not list(data.glob("packs/attached/*"))


@pytest.mark.parametrize("shards", ["kept", "deleted"])
def test_they_survive_a_night_and_regrading(crescent, data, ids, recalibrate, shards):
    if shards == "deleted":
        keep_packs_only(data)
    before = attached_ids(data)
    crescent(NIGHT)
    old = file_bytes(data / "packs")
    recalibrate()
    crescent("regrade")
    assert attached_ids(data) == before
    assert file_bytes(data / "editions" / "1") == old
    assert Store(data).attached("collection", NAME)["clear"].to_list() == [False, True, True]
    crescent("verify")


def test_withdrawals_and_ratings_go_on_after_a_regeneration(crescent, data, ids):
    old, before = file_bytes(data / "packs"), attached_ids(data)
    assert "with their collection" in crescent("build --regenerate --deals 12").err
    assert file_bytes(data / "editions" / "1") == old
    assert attached_ids(data) == {kind: before[kind] for kind in ("withdrawals", "ratings")}
    crescent("verify")


@pytest.mark.parametrize("damage", [truncate, lambda path: path.unlink()])
def test_a_damaged_one_is_named_and_restored(crescent, data, ids, damage):
    before = file_bytes(data)
    damage(data / "packs" / "attached" / "withdrawals.parquet")
    assert "withdrawals.parquet" in crescent("verify", status=1).err
    crescent("build")
    assert file_bytes(data) == before


def test_one_that_cannot_be_restored_is_not_passed_over(crescent, data, ids):
    keep_packs_only(data)
    (data / "packs" / "attached" / "withdrawals.parquet").unlink()
    for line in (NIGHT, "regrade", "verify --repair"):
        assert "To give up the withdrawals" in crescent(line, status=1).err


@pytest.mark.parametrize("slip", ["lost", "older"])
def test_a_manifest_that_lacks_them_gets_them_back(crescent, data, ids, slip):
    keep_packs_only(data)
    before, packed, path = attached_ids(data), pack_rows(data), data / "packs" / "manifest.json"
    path.write_text(json.dumps(manifest(data) | {"attachments": []}))
    if slip == "lost":
        path.unlink()
    crescent(NIGHT, status=1)
    crescent("verify --repair")
    assert (attached_ids(data), pack_rows(data)) == (before, packed)
    assert Store(data).attachments("collection")[0].name == NAME


def test_a_wrong_deal_in_a_collection_is_named(crescent, data, ids):
    with holding(data) as folder:
        rows = folder.store().attached("collection", NAME)
        folder.attach("collection", rows.with_columns(solution=pl.lit("R")), NAME)
    assert f"number 1, deal {ids[0]}: its solution" in crescent("verify", status=1).err


def test_holding_makes_no_folder(tmp_path):
    with pytest.raises(InputError, match="no folder"), holding(tmp_path / "mistyped"):
        pass
    assert not (tmp_path / "mistyped").exists()
