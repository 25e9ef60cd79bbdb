import pytest

from crescent_core.errors import BoardError, InputError, MalformedMoveError
from crescent_core.notation import format_board, parse_board, parse_moves
from tests.core.cases import BOARD


@pytest.mark.parametrize("word", ["0>1", "17>A", "3>", "AS>A", "AX>K", "3-4", "RR", "٣>A"])
def test_malformed_moves(word):
    with pytest.raises(MalformedMoveError, match="move 2"):
        parse_moves(f"R {word}")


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
