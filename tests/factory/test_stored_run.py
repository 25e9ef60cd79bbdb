"""A run stored by the first release, which every later release must open.

tests/factory/stored_runs/README.md says how it was made.
"""

import json
import shutil

import pytest

from benchmarks.stored_rows import pack_rows, shard_rows
from crescent_core.hints import HINT_VERSION
from pipeline._cli.app import run
from pipeline._factory.deal_checks import Standard, StoredDeal, check_deal
from pipeline._grading.levels import PACKS
from pipeline._store.store import Store
from tests.factory.stores import NEXT_NIGHT, STORED_RUNS, manifest, only_appended, sources


@pytest.fixture(params=["format-1"])
def data(request, tmp_path):
    return shutil.copytree(STORED_RUNS / request.param, tmp_path / "data")


def test_it_opens_with_every_row(data):
    store = Store(data)
    assert [release.kind for release in store.manifest.releases] == ["build", "night", "import"]
    assert {pack: list(store.pack_rows(pack)) for pack in PACKS} == pack_rows(data)
    deals = {row["id"]: row for row in shard_rows(data)}
    assert {row["id"]: row for row in store.scan_deals().collect().to_dicts()} == deals
    assert len(deals) == 26
    assert store.find(next(iter(deals)))["name"] == "PySolFC game 1"


def test_its_ids_and_solutions_still_hold(data):
    rules_only = Standard(redeals=4, hint=None, calibration=None)
    findings = [check_deal(rules_only, StoredDeal("", row)) for row in shard_rows(data)]
    assert [finding.faults for finding in findings] == [[]] * 26


def test_it_can_be_exported(data, tmp_path):
    out = tmp_path / "deals.jsonl"
    assert run(["export", "--data", str(data), "--format", "jsonl", "--out", str(out)]) == 0
    exported = [json.loads(line)["id"] for line in out.read_text().splitlines()]
    assert exported == [row["id"] for rows in pack_rows(data).values() for row in rows]


def test_it_can_be_regraded_and_added_to(crescent, data):
    if manifest(data)["hint_version"] != HINT_VERSION:
        assert "hint version" in crescent(NEXT_NIGHT, status=2).err
        return
    crescent("regrade")
    before = pack_rows(data)
    crescent(NEXT_NIGHT)
    assert only_appended(before, data)
    assert sources(data)[-1] == "night-2027-01-06"
