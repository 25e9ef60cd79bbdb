import json
from pathlib import Path

import pytest

from crescent_core.errors import BoardError, IllegalMoveError, InputError, MalformedMoveError
from crescent_core.notation import format_board, parse_board, parse_moves
from crescent_core.rules import Position, replay

CASES_FILE = Path(__file__).parents[1] / "cases" / "positions.jsonl"
CASES = [json.loads(line) for line in CASES_FILE.read_text().splitlines()]
BOARD = CASES[0]["board"]


def count_lines(position, length):
    if length == 1:
        return len(position.legal_moves())
    total = 0
    for move in position.legal_moves():
        after = position.copy()
        after.play(move)
        total += count_lines(after, length - 1)
    return total


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_agrees_with_an_independent_implementation(case):
    position = replay(parse_board(case["board"]), parse_moves(case["moves"]), case["redeals"])
    assert position.won == case["won"]
    if not case["won"]:
        assert sorted(map(str, position.legal_moves())) == sorted(case["legal"])
        assert count_lines(position, 3) == case["lines_of_3"]


@pytest.mark.parametrize("word", ["0>1", "17>A", "3>", "AS>A", "AX>K", "3-4", "RR", "٣>A"])
def test_malformed_moves(word):
    with pytest.raises(MalformedMoveError, match="move 2"):
        parse_moves(f"R {word}")


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ("1>2", "move 1, 1>2, is illegal: 7H does not go on 4S"),
        ("1>1", "7H does not go on 7H"),
        ("1>A", "7H does not follow AH on the ace foundation"),
        ("AS>K", "do not meet"),
        ("R R R R R", "move 5, R, is illegal: no redeal is left"),
    ],
)
def test_illegal_moves(moves, message):
    with pytest.raises(IllegalMoveError, match=message):
        replay(parse_board(BOARD), parse_moves(moves))


@pytest.mark.parametrize(("up", "move"), [(1, "AS>K"), (12, "KS>A")])
def test_starting_cards_never_move(up, move):
    position = Position(parse_board(BOARD))
    position.foundations["S", "A"], position.foundations["S", "K"] = up, up + 1
    with pytest.raises(IllegalMoveError, match="never moves"):
        position.play(*parse_moves(move))


@pytest.mark.parametrize("redeals", [-1, 10, 2.0, "4", True])
def test_redeal_limit_is_0_to_9(redeals):
    with pytest.raises(InputError, match="from 0 to 9"):
        Position(parse_board(BOARD), redeals)


def test_board_survives_a_round_trip():
    assert format_board(parse_board(BOARD)) == BOARD


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BOARD[:-13], "this one has 15"),
        (BOARD[:-2], "pile 16 must have 6 cards, not 5"),
        ("1X" + BOARD[2:], "pile 1: '1X' is not a card"),
        (BOARD.replace("8H", "7H", 1), "7H appears 3 times, 8H once"),
    ],
)
def test_wrong_boards(text, message):
    with pytest.raises(BoardError, match=message):
        parse_board(text)


def test_only_strings_are_parsed():
    with pytest.raises(InputError, match="a board must be a string, not NoneType"):
        parse_board(None)
    with pytest.raises(InputError, match="moves must be a string, not list"):
        parse_moves(["R"])
