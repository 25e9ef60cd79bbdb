"""What was published comes back row for row, whatever solver and library wrote it."""

import json
import shutil
from pathlib import Path

import pytest

from crescent_core.deals import deal
from pipeline._cli.app import run
from pipeline._grading.ladder_grader import LadderGrader
from pipeline._grading.levels import PACKS
from tests.factory.stores import (
    NEXT_NIGHT,
    NIGHT,
    STORED_RUNS,
    drop_spare,
    edit_json,
    edit_release,
    file_bytes,
    forge_pack,
    keep_packs_only,
    manifest,
    only_appended,
    shard_paths,
    truncate,
)
from tests.support.stored_rows import pack_rows, shard_rows, stored_rows

real_measure = LadderGrader.measure
DEEP_BUILD = "build --seed 55 --redeals 3 --nodes 10 --deals 12 --grader 1"


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    """Really searched, since deep finds are told from others by their nodes."""
    data = tmp_path_factory.mktemp("deep") / "data"
    options = ["--data", str(data), "--jobs", "1"]
    assert run([*DEEP_BUILD.split(), *options, "--reports", str(data.parent / "reports")]) == 0
    assert run(["deepen", "--nodes", "2000000", *options]) == 0
    packed = pack_rows(data)
    assert packed["hard"][0]["nodes"] > 10
    assert "unknown" in [row["verdict"] for row in packed["any"]]
    return data


@pytest.fixture
def deepened(searched, data, monkeypatch, crescent):
    monkeypatch.setattr(LadderGrader, "measure", real_measure)
    return shutil.copytree(searched, data)


def wins(data):
    rows = [row for rows in pack_rows(data).values() for row in rows]
    return {row["id"] for row in rows if row["verdict"] == "won"}


@pytest.mark.parametrize("pack", PACKS)
@pytest.mark.parametrize("lose", [lambda _: None, drop_spare], ids=["spare", "no spare"])
def test_a_pack_is_repaired_after_a_deep_search(crescent, deepened, pack, lose):
    before = file_bytes(deepened / "packs")
    lose(deepened)
    truncate(deepened / "packs" / f"{pack}.parquet")
    crescent("verify --repair")
    assert file_bytes(deepened / "packs") == before


def test_a_pack_is_repaired_even_without_shards_if_the_seed_gives_it(crescent, deepened):
    before = stored_rows(deepened)
    keep_packs_only(deepened)
    truncate(deepened / "packs" / "hard.parquet")
    assert "verify --repair" in crescent("regrade", status=1).err
    crescent("verify --repair")
    assert stored_rows(deepened) == before


@pytest.mark.parametrize("lost", ["deals", "files", "files and a pack"])
def test_deep_wins_survive_deleted_shards_and_regrading(crescent, deepened, lost):
    won = {row["id"] for row in shard_rows(deepened) if row["verdict"] == "won"}
    assert won > wins(deepened)
    if lost == "deals":
        keep_packs_only(deepened)
    else:
        drop_spare(deepened)
        for path in shard_paths(deepened):
            path.unlink()
    if "pack" in lost:
        truncate(deepened / "packs" / "hard.parquet")
    crescent("regrade")
    assert wins(deepened) == won
    crescent("verify")


@pytest.mark.parametrize("lose", [lambda _: None, drop_spare], ids=["spare", "no spare"])
def test_packs_of_another_pyarrow_are_repaired_and_regraded_by_their_rows(crescent, deepened, lose):
    before = pack_rows(deepened)
    for pack, rows in before.items():
        forge_pack(deepened, pack, rows)
    lose(deepened)
    for pack in ("any", "hard"):
        truncate(deepened / "packs" / f"{pack}.parquet")
    crescent("verify --repair")
    assert pack_rows(deepened) == before


def test_an_empty_pack_needs_no_shards_to_be_repaired(crescent, data):
    crescent("build --deals 1")
    keep_packs_only(data)
    before = file_bytes(data)
    truncate(data / "packs" / "any.parquet")
    crescent("verify --repair")
    assert file_bytes(data) == before


def test_other_bytes_for_the_same_rows_make_no_edition(crescent, data):
    crescent("build --deals 8")
    forge_pack(data, "easy", pack_rows(data)["easy"])
    assert "Nothing to change" in crescent("regrade").err


def test_shards_that_do_not_give_the_published_deals_mend_no_pack(crescent, deepened):
    drop_spare(deepened)
    releases = manifest(deepened)["releases"]
    edit_release(deepened, 1, deep_nodes=11)
    truncate(deepened / "packs" / "hard.parquet")
    assert releases[1]["packs"]["hard"]["count"]
    assert "do not give its rows" in crescent("verify --repair", status=1).err
    crescent("regrade")
    crescent("verify")


@pytest.mark.parametrize("lost", ["shard", "pack", "deals"])
def test_a_folder_of_the_first_solver_keeps_its_rows(crescent, data, lost):
    shutil.copytree(STORED_RUNS / "format-1", data)
    packed = pack_rows(data)
    if lost == "deals":
        keep_packs_only(data)
    else:
        truncate(shard_paths(data)[-1] if lost == "shard" else data / "packs" / "easy.parquet")
    crescent("build --deals 20")
    crescent(NEXT_NIGHT)
    assert only_appended(packed, data)
    extended = pack_rows(data)
    if lost != "deals":
        drop_spare(data)
    truncate(data / "packs" / "medium.parquet")
    crescent("verify --repair")
    assert "Nothing to change" in crescent("regrade").err
    assert pack_rows(data) == extended


@pytest.fixture
def boards(crescent, data, tmp_path):
    """The file in which the folder keeps the boards of an import."""
    (file := tmp_path / "boards.txt").write_text("\n".join(deal(1, n) for n in (9, 10)))
    crescent("import", file)
    return next((data / "imports").iterdir())


def edit_boards(change):
    def edit(path):
        edit_json(path, boards=change(json.loads(path.read_text())["boards"]))

    return edit


@pytest.mark.parametrize(
    "damage",
    [truncate, Path.unlink, edit_boards(lambda b: b[:1]), edit_boards(lambda b: b[::-1])],
)
def test_the_boards_of_an_import_are_checked_and_written_again(crescent, data, boards, damage):
    before = file_bytes(data)
    damage(boards)
    assert str(boards) in crescent("verify", status=1).err
    crescent("verify --repair")
    assert file_bytes(data) == before


def test_an_import_that_is_lost_twice_has_a_way_out(crescent, data, boards):
    truncate(boards)
    truncate(shard := shard_paths(data)[0])
    assert f"delete {shard.parent}" in crescent(NIGHT, status=1).err
    shutil.rmtree(shard.parent)
    crescent(NIGHT)
    crescent("verify")


def test_an_unfinished_import_that_lost_its_boards_holds_up_no_night(
    crescent, data, stopped, tmp_path
):
    (file := tmp_path / "boards.txt").write_text("\n".join(deal(1, n) for n in (9, 10)))
    stopped(f"import {file}", after=1)
    shutil.rmtree(data / "imports")
    assert "import that file again" in crescent(NIGHT).err


def test_a_damaged_spare_is_named_and_renewed(crescent, data):
    crescent("build --deals 8")
    before = file_bytes(data)
    truncate(copy := next(data.glob("deals/spare/easy*")))
    assert str(copy) in crescent("verify", status=1).err
    crescent("verify --repair")
    assert file_bytes(data) == before
