import random

import pytest

from crescent_core import Position, deal
from crescent_core.cards import RANKS, SUITS
from crescent_core.twins import puzzle_id, random_twin

START = Position.start(deal(61))


def twin_by_hand(board, dice, mirrored):
    suits = "".join(dice.sample(SUITS, 4))
    ranks = RANKS[::-1] if mirrored else RANKS
    piles = board.translate(str.maketrans(RANKS + SUITS, ranks + suits)).split("/")
    return Position.start("/".join(dice.sample(piles, 16)))


@pytest.mark.parametrize("mirrored", [False, True])
def test_twins_are_one_puzzle(mirrored):
    dice = random.Random(1)
    twins = {twin_by_hand(START.board, dice, mirrored) for _ in range(30)}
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


def test_random_twins_are_boards_of_the_same_puzzle_under_the_same_rules():
    start = Position.start(START.board, 3)
    twins = {random_twin(start, seed) for seed in range(40)}
    assert len(twins) == 40
    assert len({frozenset(twin.piles) for twin in twins}) > 15
    for twin in twins:
        assert twin == Position.start(twin.board, 3)
        assert puzzle_id(twin) == puzzle_id(start)
