"""Every hundred entries are also one file. Here it is every three."""

import shutil

import pytest

from pipeline._store.folder import open_log
from tests.factory.stores import (
    MOVE_HARD,
    NEXT_NIGHT,
    NIGHT,
    REGENERATE,
    file_bytes,
    keep_packs_only,
    seen,
    truncate,
)
from tests.releases.cases import Case


@pytest.fixture
def bundling(original_site, monkeypatch):
    monkeypatch.setattr("pipeline._store.log.BUNDLED", 3)


def without_bundles(data):
    return shutil.copytree(
        data,
        data.with_name("plain"),
        ignore=shutil.ignore_patterns("*.bundle.*"),
        dirs_exist_ok=True,
    )


@pytest.mark.parametrize("entries_before", [0, 1, 2])
def test_they_give_the_same_folder_wherever_an_edition_begins(
    crescent, data, live, bundling, entries_before
):
    lines = [NEXT_NIGHT, MOVE_HARD][:entries_before]
    for line in [*lines, REGENERATE, NIGHT, NEXT_NIGHT, "nightly --date 2027-01-07 --deals 1"]:
        crescent(line)
        assert seen(data) == seen(without_bundles(data))
    log, _ = open_log(data)
    assert sum(name.endswith(".json") for name in log.files_read) == len(log.entries) % 3
    assert len(seen(data)) == 8 + 4 + 4 + 1
    crescent("verify")


def test_they_keep_what_an_upgrade_brought(crescent, data, bundling):
    before = seen(Case.named("format-3/site").copy_to(data))
    for name in "abc":
        crescent("collect", name, before[0]["id"])
    assert open_log(data)[0].bundles
    assert seen(data) == before
    assert '"rating"' in crescent("find --json").out


def test_a_damaged_one_is_passed_over_named_and_written_again(crescent, data, live, bundling):
    crescent(NEXT_NIGHT)
    files, deals = file_bytes(data), seen(data)
    truncate(bundle := next(data.glob("packs/log/*.bundle.parquet")))
    assert seen(data) == deals
    assert bundle.name in crescent("verify", status=1).err
    crescent("verify --repair")
    assert file_bytes(data) == files


def test_verify_still_checks_the_files_that_one_stands_for(crescent, data, live, bundling):
    crescent(NEXT_NIGHT)
    deals = seen(data)
    keep_packs_only(data)
    truncate(table := min(data.glob("packs/log/*.deals.parquet")))
    assert seen(data) == deals
    assert table.name in crescent("verify", status=1).err


def test_an_entry_that_only_its_bundle_still_has_is_written_again(crescent, data, live, bundling):
    crescent(NEXT_NIGHT)
    keep_packs_only(data)
    first = min(data.glob("packs/log/*.json"))
    content, deals = first.read_bytes(), seen(data)
    first.unlink()
    assert seen(data) == deals
    crescent(MOVE_HARD)
    assert first.read_bytes() == content
    crescent("verify")
