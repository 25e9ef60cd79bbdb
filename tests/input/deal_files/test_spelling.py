import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crescent_core.deals import deal
from crescent_core.errors import BoardError, InputError, MalformedMoveError
from pipeline._input.cards import USUAL_ORDER, arrange_board, read_moves
from tests.input.samples import (
    BOARDS,
    RUSSIAN_RANKS,
    RUSSIAN_SUITS,
    SYMBOLS,
    miscounted,
    piles_of,
    spelled,
)

BOARD = BOARDS[0]
EMOJI = {suit: symbol + "\ufe0f" for suit, symbol in SYMBOLS.items()}


def read_board(text):
    return arrange_board(text, USUAL_ORDER)[0]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    number=st.integers(1, 1000),
    cards=st.sampled_from(["", " ", ",", ", ", ";", "\t", "\u00a0", "-", "."]),
    piles=st.sampled_from(["/", " / ", "|", "\n", "\r\n", ";", " ", ","]),
    ranks=st.sampled_from([{}, {"T": "10"}, RUSSIAN_RANKS, {**RUSSIAN_RANKS, "T": "T"}]),
    suits=st.sampled_from([{}, SYMBOLS, EMOJI, RUSSIAN_SUITS, {"C": "С", "H": "Н"}]),
    case=st.sampled_from([str.upper, str.lower, str.title]),
)
def test_every_mix_of_spellings_reads_as_the_same_board(number, cards, piles, ranks, suits, case):
    board = deal(3, number)
    assert read_board(case(spelled(board, cards, piles, ranks, suits))) == board


@pytest.mark.parametrize("text", [f" {BOARD}/ ", f'"{BOARD}"', f"{BOARD}.", str(piles_of(BOARD))])
def test_wrappings_are_ignored(text):
    assert read_board(text) == BOARD


def test_latin_t_typed_for_the_russian_ace_is_explained():
    with pytest.raises(BoardError, match="Cyrillic Т is the ace, Latin T the ten"):
        read_board(spelled(BOARD, ranks={**RUSSIAN_RANKS, "A": "T"}))


def rows_of_sixteen(separator):
    return separator.join(map(" ".join, zip(*piles_of(BOARD), strict=True)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (miscounted(BOARD), "7H appears 3 times, 8H once"),
        (BOARD[13:], "16 piles.* has 15"),
        (BOARD[2:], "pile 1 must have 6 cards, not 5"),
        (BOARD[:13] + "1X" + BOARD[15:], "pile 2: '1X' is not a card"),
        (spelled(BOARD, " ")[:-2] + "zz", "pile 16: 'ZZ' is not a card"),
        (spelled(BOARD, " ", " ")[3:], "96 cards.* has 95"),
        (rows_of_sixteen("\n")[3:], "row 1 must have 16 cards, not 15"),
        (rows_of_sixteen(";")[48:], "16 piles.* has 5"),
        ("not a board", "'not a board' is not a board"),
        (" ", "empty"),
        ("2C" * 50_001, "at most 100,000 characters"),
    ],
    ids=range(11),
)
def test_a_wrong_board_is_refused_with_its_cause(text, cause):
    with pytest.raises(BoardError, match=cause):
        read_board(text)


@pytest.mark.parametrize(
    "text", ["3>12 3>a as>k r", "3 > 12, 3->A;\nA♠→K  R", "3>12 3>А Т♠>К R"], ids=range(3)
)
def test_moves_are_read_as_people_type_them(text):
    assert read_moves(text) == "3>12 3>A AS>K R"


def test_wrong_moves_are_refused():
    with pytest.raises(MalformedMoveError, match="move 2, '17>A'"):
        read_moves("R, 17>a")
    assert len(read_moves("R " * 10_000).split()) == 10_000
    with pytest.raises(InputError, match="at most 10,000 moves"):
        read_moves("R " * 10_001)
