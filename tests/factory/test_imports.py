import csv
import json

import pytest

from crescent_core.deals import deal, deal_id
from tests.factory.stores import NIGHT, file_bytes, keep_packs_only, only_appended, seen
from tests.support.stored_rows import logged_rows, pack_rows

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
    keep_packs_only(data)
    found = [next(row for row in seen(data) if row["board"] == board) for board in BOARDS]
    assert [(row["name"], row["pack"]) for row in found] == [(name, None) for name in NAMES]
    crescent("verify")


def test_a_deal_gets_the_same_grade_as_in_a_build(crescent, data, file, unbroken):
    from_build = logged_rows(unbroken("build --deals 4"))
    crescent("import", file([row["board"] for row in from_build]))
    origin = dict.fromkeys(("source", "serial", "name", "pack", "position", "aim", "candidate"))
    assert [row | origin for row in logged_rows(data)] == [row | origin for row in from_build]


@pytest.mark.parametrize("at_once", [True, False])
def test_publishing_appends_clear_deals_to_their_level_and_never_to_any(
    crescent, data, file, unbroken, at_once
):
    boards = [row["board"] for row in logged_rows(unbroken("build --deals 13"))]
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
    assert len(seen(data)) == 12
    assert "Nothing to change" in crescent("regrade").err


def test_duplicates_are_reported_with_their_place_and_not_stored(crescent, data, file):
    crescent("build --deals 8")
    message = crescent("import", file([BOARDS[0], deal(1, 4), BOARDS[0], BOARDS[1]])).err
    assert f"line 3: duplicate of {deal_id(deal(1, 4))}, already stored, from seed-1" in message
    assert f"line 4: duplicate of {deal_id(BOARDS[0])}, the same deal as" in message
    assert "Imported 2 deals" in message
    assert [row["board"] for row in logged_rows(data) if row["name"]] == BOARDS[:2]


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


def test_the_rules_that_a_file_states_are_not_silently_changed(crescent, data, tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text(f"board,redeals\n{deal(1, 1)},3\n")
    crescent("import", path)
    assert [row["redeals"] for row in logged_rows(data)] == [3]
    path.write_text(f"board,redeals\n{deal(1, 2)},4\n")
    assert "line 2: this deal is for --redeals 4" in crescent("import", path, status=2).err
    crescent("import --redeals 3", path)
    assert [row["redeals"] for row in logged_rows(data)] == [3, 3]


def test_a_stopped_import_is_finished_without_its_file(crescent, data, file, stopped, graded):
    stopped(f"import {file()}", after=3)
    file().unlink()
    crescent(NIGHT)
    assert [row["name"] for row in logged_rows(data)[:4]] == NAMES
    assert len(graded) == 1 + 4


def test_the_twin_of_a_published_deal_is_named_and_not_published(crescent, data, file):
    crescent("build --deals 8")
    before = pack_rows(data)
    original = before["medium"][0]
    twin = "/".join(reversed(original["board"].split("/")))
    outcome = crescent("import --publish", file([twin], ["twin"]))
    assert original["id"] in outcome.err
    assert pack_rows(data) == before


def test_of_two_clear_twins_in_one_file_the_first_is_published(crescent, data, file, unbroken):
    board = pack_rows(unbroken("build --deals 8"))["hard"][0]["board"]
    twin = "/".join(reversed(board.split("/")))
    crescent("import --publish", file([twin, board], ["first", "second"]))
    assert [row["clear"] for row in logged_rows(data)] == [True, True]
    assert [row["name"] for row in pack_rows(data)["hard"]] == ["first"]


def test_unclear_deals_that_publishing_leaves_out_are_named(crescent, data, file):
    message = crescent("import --publish", file()).err
    unclear = [row for row in logged_rows(data) if row["level"] and not row["clear"]]
    assert {row["pack"] for row in unclear} == {None}
    assert "clear" in message


def test_imported_hint_wins_are_thinned_to_mediums_rate(crescent, data, file, unbroken):
    medium = pack_rows(unbroken("build --per-level medium=15"))["medium"]
    boards = [row["board"] for row in medium if row["hint_won"]]
    crescent("import --publish", file(boards, range(len(boards))))
    assert (len(boards), len(pack_rows(data)["medium"])) == (5, 3)
    crescent("verify")
