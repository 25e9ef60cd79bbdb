"""A stored run of each format, which every later release must open.

tests/factory/stored_runs/README.md says how they were made.
"""

import json
import shutil

import pytest

from pipeline._catalog.withdrawals import read_withdrawals
from pipeline._cli.app import run
from pipeline._grading.calibration import NEWEST_GRADER
from pipeline._grading.levels import LEVELS, PACKS
from pipeline._recovery.deal_checks import StoredDeal, check_deal
from pipeline._store.store import Store
from tests.factory.stores import STORED_RUNS, attached_ids, keep_packs_only, only_appended, sources
from tests.support.stored_rows import pack_rows, shard_rows

DEALS = {"format-1": 26, "format-2": 30, "format-3": 39}
OF_EACH_KIND = {"withdrawals": 1, "collection": 2, "ratings": 4}
ATTACHED = {"format-1": {}, "format-2": OF_EACH_KIND, "format-3": OF_EACH_KIND}


@pytest.fixture(params=DEALS)
def data(request, tmp_path):
    return shutil.copytree(STORED_RUNS / request.param, tmp_path / request.param)


def test_it_opens_with_every_row(data):
    store = Store(data)
    assert [release.kind for release in store.manifest.releases[:3]] == ["build", "night", "import"]
    assert {pack: list(store.pack_rows(pack)) for pack in PACKS} == pack_rows(data)
    deals = {row["id"]: row for row in shard_rows(data)}
    assert {row["id"]: row for row in store.scan_deals().collect().to_dicts()} == deals
    assert len(deals) == DEALS[data.name]
    imported = next(key for key, row in deals.items() if row["source"].startswith("import"))
    assert store.find(imported)["name"] == "PySolFC game 1"


def test_its_ids_and_solutions_still_hold(data):
    grader = Store(data).manifest.calibration
    findings = [check_deal(grader, None, StoredDeal("", row)) for row in shard_rows(data)]
    assert [finding.faults for finding in findings] == [[]] * DEALS[data.name]


def test_it_verifies_and_its_attachments_open(crescent, data):
    crescent("verify")
    store = Store(data)
    tables = {
        each.kind: store.attached(each.kind, each.name) for each in store.manifest.attachments
    }
    assert {kind: len(table) for kind, table in tables.items()} == ATTACHED[data.name]


def test_it_can_be_exported(data, tmp_path):
    out = tmp_path / "deals.jsonl"
    assert run(["export", "--data", str(data), "--format", "jsonl", "--out", str(out)]) == 0
    exported = [json.loads(line)["id"] for line in out.read_text().splitlines()]
    published = [row["id"] for rows in pack_rows(data).values() for row in rows]
    assert exported == [each for each in published if each not in read_withdrawals(Store(data))]


@pytest.mark.parametrize("first", ["deepen", "regrade"])
def test_it_can_be_regraded_and_added_to(crescent, data, first):
    crescent(first)
    before = pack_rows(data)
    crescent("nightly --date 2027-02-01 --deals 4")
    assert only_appended(before, data)
    assert sources(data)[-1] == "night-2027-02-01"
    crescent("verify")


@pytest.mark.parametrize("shards", ["kept", "deleted"])
@pytest.mark.parametrize("data", ["format-1", "format-2"], indirect=True)
def test_moving_it_to_the_newest_grader_refills_its_packs(crescent, data, shards):
    if shards == "deleted":
        keep_packs_only(data)
    before, attached = pack_rows(data), attached_ids(data)
    message = crescent(f"regrade --grader {NEWEST_GRADER}").err
    after = pack_rows(data)
    assert [row["id"] for row in after["any"]] == [row["id"] for row in before["any"]]
    for level in LEVELS:
        assert len(after[level]) == (size := len(before[level]))
        assert all(row["aim"] and row["clear"] for row in after[level])
        assert f"{level} stays at {size}" in message
        assert (f"{size} in {level}" in message) == bool(size)
    assert attached_ids(data) == attached
    crescent("nightly --date 2027-02-01 --deals 4")
    assert only_appended(after, data)
    crescent("verify")
