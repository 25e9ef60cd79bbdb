import pytest

from crescent_core import Position, deal
from crescent_core.cards import RANKS
from crescent_core.twins import puzzle_id
from tests.core.positions import twin_of

START = Position.start(deal(61))


@pytest.mark.parametrize("mirrored", [False, True])
def test_twins_are_one_puzzle(mirrored):
    twins = {twin_of(START, seed, mirrored) for seed in range(30)}
    assert len(twins) == 30
    assert set(map(puzzle_id, twins)) == {puzzle_id(START)}


def test_any_other_change_makes_another_puzzle():
    board = START.board
    turned = RANKS[0] + RANKS[2:-1] + RANKS[1] + RANKS[-1]
    others = [
        board[2:4] + board[:2] + board[4:],
        "/".join("".join(pile[::-1]) for pile in START.piles),
        board.translate(str.maketrans(RANKS, turned)),
        "/".join(
            "".join(RANKS[::-1][RANKS.index(c[0])] + "S" if c[1] == "S" else c for c in pile)
            for pile in START.piles
        ),
    ]
    assert len({puzzle_id(Position.start(each)) for each in [board, *others]}) == 5


def test_a_puzzles_id_never_changes():
    assert puzzle_id(START) == "p21d4aa7fe4895af2f02d"
