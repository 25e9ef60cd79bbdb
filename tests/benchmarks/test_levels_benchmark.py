import random

import polars as pl

from benchmarks.levels import chance_easier, plain_opening, random_twin
from crescent_core import Position, deal


def test_a_twin_is_another_board_with_as_many_moves():
    for number in range(1, 20):
        board = deal(3, number)
        twin = random_twin(board, random.Random(number))
        assert twin != board
        assert len(Position.start(twin).legal_moves()) == len(Position.start(board).legal_moves())


def test_a_plain_opening_sends_a_card_home_whenever_one_fits():
    position = Position.start(deal(3))
    moves = plain_opening(position, random.Random(1)).split()
    assert len(moves) == 10
    for move in moves:
        home = [each for each in position.legal_moves() if each.endswith((">A", ">K"))]
        assert move in home or not home
        position = position.play(move)


def test_the_chance_counts_the_pairs_of_clear_deals_and_a_tie_as_half():
    levels = ["easy", "easy", "medium", "medium", "medium", "hard", None]
    deals = pl.DataFrame({"group": levels, "judges": [0.5, 0.2, 0.1, 0.2, 0.3, 0.9, 0.0]})
    assert deals.select(chance_easier("easy", "medium")).item() == 4.5 / 6
