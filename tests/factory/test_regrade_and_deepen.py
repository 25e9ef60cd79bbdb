import pytest

from pipeline._grading.levels import LEVELS
from pipeline._store.store import Store
from tests.factory.stores import (
    DEEPEN,
    NIGHT,
    STARVED,
    file_bytes,
    keep_packs_only,
    manifest,
    manifest_content,
    only_appended,
    shard_paths,
    truncate,
)
from tests.support.stored_rows import pack_rows, shard_rows, stored_rows


@pytest.mark.parametrize("shards", ["kept", "deleted"])
@pytest.mark.grader(1)
def test_regrading_gives_the_packs_of_a_new_run_without_solving(
    crescent, data, tmp_path, recalibrate_grader_1, graded, shards
):
    fresh = tmp_path / "fresh"
    recalibrate_grader_1(empty="hard", folder=fresh)
    recalibrate_grader_1(empty="medium")
    for line in ("build --deals 12", NIGHT):
        crescent(line)
        crescent(line, data=fresh)
    if shards == "deleted":
        keep_packs_only(data)
    old = file_bytes(data / "packs")
    recalibrate_grader_1(empty="hard")
    graded.clear()
    crescent("regrade")
    assert graded == []
    assert file_bytes(data / "editions" / "1") == old != file_bytes(data / "packs")
    assert manifest_content(data) == manifest_content(fresh) | {"edition": 2}
    assert shard_rows(data) == (shard_rows(fresh) if shards == "kept" else [])
    crescent("verify")


def test_regrading_under_the_same_calibration_makes_no_edition(crescent, data):
    crescent("build --deals 8")
    before = file_bytes(data)
    assert "Nothing to change" in crescent("regrade").err
    assert file_bytes(data) == before


@pytest.mark.grader(1)
def test_an_edition_that_breaks_a_promise_is_not_published(crescent, data, recalibrate_grader_1):
    crescent("build --deals 40")
    recalibrate_grader_1(empty="easy")
    before = file_bytes(data)
    assert "promise of medium" in crescent("regrade", status=1).err
    assert file_bytes(data) == before


@pytest.mark.grader(1)
def test_a_pack_that_regrading_left_short_is_named(crescent, data, recalibrate_grader_1):
    crescent("build --per-level 2")
    recalibrate_grader_1(empty="hard")
    assert "asked for 2 in hard" in crescent("regrade").err


def test_deep_search_keeps_its_finds_and_moves_nothing(crescent, data):
    crescent(STARVED)
    packed, deals = stored_rows(data)
    crescent(DEEPEN)
    found = [new for old, new in zip(deals, shard_rows(data), strict=True) if new != old]
    won = [row for row in found if row["verdict"] == "won"]
    assert won
    assert {deals[row["number"] - 1]["verdict"] for row in found} == {"unknown"}
    assert only_appended(packed, data)
    store = Store(data)
    for row in won:
        known = store.find(row["id"])
        assert known["solution"] == row["solution"]
        assert known["pack"] == (row["level"] if row["number"] % 4 else "any")
    crescent("verify")
    before = file_bytes(data)
    assert "Searched 0 " in crescent(DEEPEN).err
    assert file_bytes(data) == before


def test_a_published_find_survives_the_loss_of_its_shard(crescent, data):
    crescent(STARVED)
    crescent(DEEPEN)
    assert manifest(data)["releases"][-1]["kind"] == "deepen"
    truncate(shard_paths(data)[0])
    crescent("verify --repair")
    deals = shard_rows(data)
    published = [row for level in LEVELS for row in pack_rows(data)[level]]
    assert all(deals[row["number"] - 1].items() <= row.items() for row in published)


def test_deep_search_says_that_it_needs_shards(crescent, data):
    crescent(STARVED)
    keep_packs_only(data)
    before = file_bytes(data)
    assert "without shards are not searched" in crescent(DEEPEN).err
    assert file_bytes(data) == before
