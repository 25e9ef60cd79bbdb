import csv
import json
import shutil

import pytest

from crescent_core.deals import deal, deal_id
from pipeline._report.summary import summarise
from pipeline._store.store import Store
from tests.factory.stores import (
    DEEPEN,
    file_bytes,
    keep_packs_only,
    manifest,
    only_appended,
    shard_paths,
    truncate,
)
from tests.support.stored_rows import pack_rows, shard_rows

NAMES = ["007", "=1+1", "Расклад №3", "[red]\x1b[0m"]
BOARDS = [deal(1, number) for number in range(9, 13)]


@pytest.fixture
def file(tmp_path):
    def write(boards=BOARDS, names=NAMES):
        path = tmp_path / "mine.csv"
        with path.open("w", encoding="utf-8", newline="") as output:
            csv.writer(output).writerows([("name", "board"), *zip(names, boards, strict=True)])
        return path

    return write


def test_imported_deals_keep_their_names_and_stay_out_of_the_packs(crescent, data, file):
    crescent("build --deals 8")
    before = pack_rows(data)
    printed = crescent("import", file()).out
    assert "\x1b" not in printed
    assert pack_rows(data) == before
    found = [Store(data).find(deal_id(board)) for board in BOARDS]
    assert [(row["name"], row["pack"]) for row in found] == [(name, None) for name in NAMES]
    crescent("verify")


def test_a_deal_gets_the_same_grade_as_in_a_build(crescent, data, file, unbroken):
    from_build = shard_rows(unbroken("build --deals 4"))
    crescent("import", file([row["board"] for row in from_build]))
    origin = dict.fromkeys(("source", "number", "name", "aim", "candidate"))
    assert [row | origin for row in shard_rows(data)] == [row | origin for row in from_build]


@pytest.mark.parametrize("at_once", [True, False])
def test_publishing_appends_clear_deals_to_their_level_and_never_to_any(
    crescent, data, file, unbroken, at_once
):
    boards = [row["board"] for row in shard_rows(unbroken("build --deals 13"))]
    boards = [*boards[8:11], boards[12]]
    crescent("build --deals 8")
    before = pack_rows(data)
    if not at_once:
        crescent("import", file(boards))
    printed = crescent("import --publish --json", file(boards)).out
    rows = list(map(json.loads, printed.splitlines()))
    assert [(row["board"], row["name"]) for row in rows] == list(zip(boards, NAMES, strict=True))
    assert [row["pack"] for row in rows] == ["easy", "medium", "hard", "easy"]
    assert only_appended(before, data)
    assert pack_rows(data)["any"] == before["any"]


@pytest.mark.parametrize("shards", ["kept", "deleted"])
def test_duplicates_are_reported_with_their_place_and_not_stored(crescent, data, file, shards):
    crescent("build --deals 8")
    if shards == "deleted":
        keep_packs_only(data)
    message = crescent("import", file([BOARDS[0], deal(1, 4), BOARDS[0], BOARDS[1]])).err
    assert f"line 3: duplicate of {deal_id(deal(1, 4))}, already stored, from seed-1" in message
    assert f"line 4: duplicate of {deal_id(BOARDS[0])}, the same deal as" in message
    assert "Imported 2 deals" in message
    assert [row["board"] for row in shard_rows(data) if row["name"]] == BOARDS[:2]


def test_the_same_file_again_changes_nothing(crescent, data, file):
    crescent("import", file())
    before = file_bytes(data)
    assert "skipped 4 duplicates" in crescent("import", file()).err
    assert file_bytes(data) == before


def test_a_wrong_deal_stops_the_import_before_anything_is_written(crescent, data, file):
    path = file([*BOARDS[:3], BOARDS[3][:-2]])
    assert "line 5" in crescent("import", path, status=2).err
    assert not data.exists()
    assert "Imported 3 deals" in crescent("import --skip-bad", path).err


def test_a_damaged_shard_is_recomputed_without_the_users_file(crescent, data, file):
    crescent("import", path := file())
    path.unlink()
    before = file_bytes(data)
    truncate(shard_paths(data)[0])
    crescent("verify --repair")
    assert file_bytes(data) == before


def test_the_rules_that_a_file_states_are_not_silently_changed(crescent, data, tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text(f"board,redeals\n{deal(1, 1)},3\n")
    crescent("import", path)
    assert [row["redeals"] for row in shard_rows(data)] == [3]
    path.write_text(f"board,redeals\n{deal(1, 2)},4\n")
    assert "line 2: this deal is for --redeals 4" in crescent("import", path, status=2).err
    crescent("import --redeals 3", path)
    assert [row["redeals"] for row in shard_rows(data)] == [3, 3]


@pytest.mark.parametrize("publish", [False, True])
def test_deals_that_were_deleted_with_their_shards_can_be_imported_again(
    crescent, data, file, publish
):
    first = crescent("import --json", file()).out
    keep_packs_only(data)
    shutil.rmtree(data / "imports")
    again = crescent("import --json", file()).out
    for old, new in zip(
        *(map(json.loads, out.splitlines()) for out in (first, again)), strict=True
    ):
        assert old | {"source": None} == new | {"source": None}
    assert "skipped 4 duplicates" in crescent("import" + publish * " --publish", file()).err
    assert any(pack_rows(data).values()) == publish
    crescent("verify")


@pytest.mark.grader(1)
def test_imported_deals_do_not_pass_for_random_ones_after_a_deep_search(crescent, data, file):
    crescent("import --publish --nodes 1", file())
    crescent(DEEPEN)
    assert manifest(data)["releases"][-1]["kind"] == "deepen"
    figures = summarise(Store(data))
    assert (figures["coverage"]["random_deals"], figures["coverage"]["imported_deals"]) == (0, 4)
    assert figures["sources"] == []
