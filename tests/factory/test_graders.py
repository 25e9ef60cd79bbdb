"""The older graders: which one a folder has, what each publishes, and the move from 1 to 2."""

import json
import shutil

import pytest

from crescent_core.deals import deal_id
from pipeline._errors import UnpublishableError
from pipeline._factory import editions
from pipeline._grading import measurements
from pipeline._grading.crowd_grader import CrowdGrader
from pipeline._grading.levels import LEVELS
from pipeline._store.publisher import holding
from pipeline._store.store import Store
from tests.conftest import build_once
from tests.factory.stores import NIGHT, file_bytes, forge_pack, keep_packs_only, manifest
from tests.support.stored_rows import pack_rows, shard_rows, stored_rows

BUILD = "build --deals 30"
UPGRADE = "regrade --grader 2"

pytestmark = pytest.mark.grader(1)


@pytest.fixture(scope="session")
def built_under_2(tmp_path_factory):
    return build_once(tmp_path_factory, "built-under-2", "--per-level 3 --grader 2")


@pytest.fixture
def under_2(built_under_2, data):
    return shutil.copytree(built_under_2.data, data)


def twin(board):
    return "/".join(reversed(board.translate(str.maketrans("CDHS", "DHSC")).split("/")))


def grades(rows):
    return [[row[c] for c in ("id", "difficulty", "crowd_wins", "puzzle")] for row in rows]


def imported(crescent, tmp_path, boards, options="--publish"):
    (file := tmp_path / "boards.txt").write_text("\n".join(boards))
    outcome = crescent(f"import --json {options}", file, grader=2)
    return list(map(json.loads, outcome.out.splitlines())), outcome.err


def test_grader_2_publishes_only_clear_deals(under_2):
    packed, deals = stored_rows(under_2)
    assert (manifest(under_2)["format_version"], manifest(under_2)["grader_version"]) == (2, 2)
    assert any(row["level"] and not row["clear"] for row in deals)
    for level in LEVELS:
        fit = [row for row in deals if row["clear"] and row["level"] == level and row["number"] % 4]
        assert [row["id"] for row in packed[level]] == [row["id"] for row in fit[:3]]
    assert [row["number"] for row in packed["any"]] == [4, 8, 12]


@pytest.mark.parametrize("line", [NIGHT, "build --deals 12", "build --regenerate --deals 4"])
def test_a_folder_keeps_grader_1_with_one_line_about_the_upgrade(crescent, data, line):
    assert "upgrade" not in crescent("build --deals 8").err
    assert crescent(line).err.count("regrade --grader 3") == 1
    assert (manifest(data)["format_version"], manifest(data)["grader_version"]) == (1, 1)
    assert "clear" not in shard_rows(data)[0]


def test_a_folder_with_a_calibration_of_grader_1_alone_gets_that_grader(
    crescent, data, recalibrate_grader_1
):
    recalibrate_grader_1(empty="hard")
    crescent("build --deals 4", grader=None)
    assert manifest(data)["grader_version"] == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{NIGHT} --grader 2", UPGRADE),
        (f"{NIGHT} --grader 9", "no grader 9"),
        ("regrade --grader 9", "no grader 9"),
    ],
)
def test_another_grader_is_refused(crescent, data, line, cause):
    crescent("build --deals 4")
    before = file_bytes(data)
    assert cause in crescent(line, status=2).err
    assert file_bytes(data) == before


@pytest.mark.parametrize("shards", ["kept", "deleted"])
def test_the_upgrade_plays_what_is_missing_and_solves_nothing(
    crescent, data, unbroken, monkeypatch, shards
):
    fresh = unbroken(f"{BUILD} --grader 2")
    crescent(BUILD)
    with holding(data) as folder:
        folder.attach("collection", folder.store().scan_deals().head(2).collect(), "first")
    if shards == "deleted":
        keep_packs_only(data)
    old, before = file_bytes(data / "packs"), pack_rows(data)
    monkeypatch.setattr(measurements, "solve_position", None)
    message = crescent(UPGRADE).err
    after = pack_rows(data)
    assert f"medium shrinks from {len(before['medium'])} to {len(after['medium'])}" in message
    assert file_bytes(data / "editions" / "1") == old
    for pack, rows in pack_rows(fresh).items():
        assert grades(after[pack]) == grades(rows)
    assert grades(shard_rows(data)) == grades(shard_rows(fresh) if shards == "kept" else [])
    collected = Store(data).attached("collection", "first").to_dicts()
    assert grades(collected) == grades(shard_rows(fresh)[:2])
    assert not (data / ".replays.sqlite").exists()
    crescent("verify")
    assert "Nothing to change" in crescent("regrade").err


def test_a_stopped_upgrade_changes_nothing_and_goes_on(crescent, data, graded, stopped):
    crescent(BUILD)
    before = stored_rows(data)
    stopped(UPGRADE, after=10)
    assert stored_rows(data) == before
    crescent(NIGHT)
    graded.clear()
    crescent(UPGRADE)
    assert len(graded) == 20 + 12


def test_published_deals_that_alone_break_a_promise_get_the_others_back(
    crescent, data, monkeypatch
):
    crescent("build --per-level 2")
    deals, packing = len(shard_rows(data)), editions.packing
    keep_packs_only(data)

    def biased_without_shards(*arguments):
        if not Store(data).has_shards:
            raise UnpublishableError("the promise of medium is broken")
        return packing(*arguments)

    monkeypatch.setattr(editions, "packing", biased_without_shards)
    assert "the others are graded again" in crescent(UPGRADE).err
    assert len(shard_rows(data)) == deals > 8
    crescent("verify")


def test_a_build_fills_the_packs_that_the_upgrade_left_short(crescent, data, built_under_2):
    crescent("build --per-level 3")
    assert "Run the same `crescent build` again" in crescent(UPGRADE).err
    crescent("build --per-level 3")
    for pack, rows in pack_rows(built_under_2.data).items():
        assert grades(pack_rows(data)[pack]) == grades(rows)


def test_the_twin_of_a_published_deal_is_named_and_not_published(crescent, under_2, tmp_path):
    before = pack_rows(under_2)
    originals = [rows[0] for rows in before.values()]
    rows, message = imported(crescent, tmp_path, [twin(row["board"]) for row in originals])
    assert pack_rows(under_2) == before
    for row, original in zip(rows, originals, strict=True):
        assert (row["twin"], row["difficulty"]) == (original["id"], original["difficulty"])
        assert f"twin {original['id']} ({original['pack']}, position 1)" in message


def test_of_two_clear_twins_in_one_file_the_first_is_published(
    crescent, built_under_2, tmp_path, monkeypatch
):
    monkeypatch.setattr(CrowdGrader, "is_clear", lambda _grader, row: row["level"] == "medium")
    board = pack_rows(built_under_2.data)["medium"][0]["board"]
    (first, second), _ = imported(crescent, tmp_path, [board, twin(board)])
    assert (first["pack"], first["twin"]) == ("medium", None)
    assert (second["level"], second["pack"], second["twin"]) == ("medium", None, deal_id(board))


def test_unclear_deals_that_publishing_leaves_out_are_named(crescent, built_under_2, tmp_path):
    deals = shard_rows(built_under_2.data)
    clear, unclear = (next(r for r in deals if r["level"] and r["clear"] == c) for c in (1, 0))
    boards = [clear["board"], unclear["board"]]
    assert "is unclear" not in imported(crescent, tmp_path, boards, options="")[1]
    rows, message = imported(crescent, tmp_path, boards)
    assert [row["pack"] for row in rows] == [clear["level"], None]
    assert f"line 2: {unclear['id']} is not published: it is unclear" in message
    assert message.count("is unclear") == 1


def test_verify_finds_published_twins_and_unclear_deals(crescent, under_2):
    keep_packs_only(under_2)
    first, second, third = pack_rows(under_2)["easy"]
    forge_pack(
        under_2, "easy", [first, second | {"puzzle": first["puzzle"]}, third | {"clear": False}]
    )
    message = crescent("verify", status=1).err
    assert f"deal {second['id']}: it is a twin of" in message
    assert f"deal {third['id']}: it is in the easy pack, but it is no clear example" in message
