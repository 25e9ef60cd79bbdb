"""What every command that takes deals makes of files, saved games and the order of cards."""

import json
from pathlib import Path

import pytest

from crescent_core.deals import deal
from crescent_core.pysol import pysol_deal
from tests.cli.running import crescent
from tests.input.samples import piles_of

CASES = Path(__file__).parents[1] / "cases" / "reading"
EXPECTED = [*map(json.loads, (CASES / "expected.jsonl").read_text().splitlines())]
SAVED = CASES / "saved-game.json"
QUICK = ("--nodes", 1, "--json")
BOARD = deal(1, 1)


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_files_of_other_programs_and_of_people(case):
    rows = crescent("solve", CASES / case["file"], *QUICK, status=2 * ("refused" in case)).rows
    assert [row["board"] for row in rows] == case.get("boards", [])
    for key, column in {"names": "name", "redeals": "redeals", "after": "after"}.items():
        if key in case:
            assert [row[column] for row in rows] == case[key]


def test_a_typed_board_may_have_its_limit_above_it():
    assert crescent("hint", f"Redeals: 3\n{BOARD}\n", "--json").rows[0]["redeals"] == 3
    assert crescent("solve", f"Redeals: 2\r\n{BOARD}", *QUICK).rows[0]["redeals"] == 2


def test_hint_and_check_go_on_from_a_saved_game():
    game = json.loads(SAVED.read_text())
    for command, option in (("hint", "--after"), ("check", "--moves")):
        status = int(command == "check")
        typed = crescent(command, game["board"], option, game["moves"], "--json", status=status)
        assert crescent(command, SAVED, "--json", status=status) == typed


def test_an_option_replaces_a_saved_games_moves():
    saved = json.dumps({"board": BOARD, "moves": "no such moves"})
    assert crescent("solve", "-", "--after", "R", *QUICK, stdin=saved).rows[0]["after"] == "R"
    assert crescent("hint", "-", "--after", "", "--json", stdin=saved).rows[0]["after"] == ""
    assert "1 legal move" in crescent("check", "-", "--moves", "R", stdin=saved, status=1).out


def test_each_saved_game_of_a_file_has_its_own_moves():
    games = f"board,moves\n{BOARD},R\n{BOARD},\n{BOARD},R R"
    rows = crescent("solve", "-", *QUICK, stdin=games).rows
    assert [row.get("after") for row in rows] == ["R", None, "R R"]
    error = crescent("solve", "-", "--redeals", 1, stdin=games, status=2).err
    assert "standard input, line 4: move 2" in error


def test_check_needs_moves():
    assert "give --moves" in crescent("check", BOARD, status=2).err


def test_the_hints_own_game_is_solved_from_the_start():
    played = crescent("play", BOARD, "--json").out
    assert "after" not in crescent("solve", "-", *QUICK, stdin=played).rows[0]


@pytest.mark.parametrize(
    "command",
    ["solve", "play", "grade", "hint", "check --moves R", "audit", "import --data D", "compare"],
)
def test_every_command_takes_the_order_of_cards(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    deck = " ".join(card for row in [*zip(*piles_of(BOARD), strict=True)][::-1] for card in row)
    options = ("--top-first", "--dealing-order", "--json")
    status, text = int("check" in command), f"level,board\nany,{deck}"
    outcome = crescent(*command.split(), "-", *options, stdin=text, status=status)
    assert [row["board"] for row in outcome.rows] == [BOARD]
    assert "each pile in turn, top cards first" in outcome.err


def test_the_order_of_a_typed_deck_is_told():
    assert "pile after pile, bottom card first" in crescent("hint", BOARD.replace("/", "")).err


@pytest.mark.parametrize(("text", "number"), [("#617", 617), (" # 617", 617), ("#12-345", 12345)])
def test_a_pysol_number_is_taken_as_pysol_shows_it(text, number):
    assert crescent("deal", "--pysol", text).out.split()[-1] == pysol_deal(number)


@pytest.mark.parametrize("text", ["#", "-617", "0", "6.17", "9" * 21])
def test_a_wrong_pysol_number_is_refused(text):
    assert "is not a number from 1" in crescent("hint", "--pysol", text, status=2).err
