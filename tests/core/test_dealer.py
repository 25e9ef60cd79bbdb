import hashlib
from itertools import combinations, pairwise
from statistics import fmean

import numpy as np
import pytest

from crescent_core import InputError, Position, deal
from crescent_core.cards import are_neighbours
from crescent_core.crowd import play_crowd
from crescent_core.dealer import Estimate, count_features, shipped_dealer
from tests.core.positions import twin_of

ESTIMATE = shipped_dealer(4).estimates[-1]
WEIGHTS = np.array(ESTIMATE.weights.split(), int)


def cards_of(board):
    return [card for pile in Position.start(board).piles for card in pile]


def test_released_weights_give_the_same_boards_for_ever():
    aims = 10, 33.33, 50, 50.01, 77, 99.5
    boards = [deal(7, 3, difficulty=aim, redeals=redeals) for aim in aims for redeals in (3, 4)]
    assert hashlib.sha256(repr(boards).encode()).hexdigest()[:16] == "2c1137adfdaaa82b"


@pytest.mark.small
def test_a_board_is_the_same_compiled_or_not():
    assert deal(7, difficulty=88).startswith("9HJDKD5HJSTH/4SJHJC8CKS6C")


def test_the_estimate_kept_swap_by_swap_is_that_of_the_board_and_of_its_twins():
    for target in range(-50_000, 10_000, 10_000):
        board, estimate = ESTIMATE.shuffle("key", target)
        assert abs(estimate - target) <= 400
        assert count_features(board) @ WEIGHTS == estimate
        assert count_features(twin_of(Position.start(board), target).board) @ WEIGHTS == estimate


@pytest.mark.parametrize("redeals", [3, 4])
@pytest.mark.parametrize(("aim", "margin"), [(10, 5), (50, 7), (90, 4), (99, 1)])
def test_about_the_aimed_share_of_the_crowd_loses(redeals, aim, margin):
    boards = [deal(81, number, difficulty=aim, redeals=redeals) for number in range(1, 31)]
    wins = [play_crowd(Position.start(board, redeals), 60).wins for board in boards]
    assert 100 - fmean(wins) / 0.6 == pytest.approx(aim, abs=margin)


@pytest.mark.parametrize("aim", [10, 99.5])
def test_the_farthest_aims_still_look_shuffled_and_unlike_each_other(aim):
    boards = [deal(82, number, difficulty=aim) for number in range(1, 21)]
    piles = [pile for board in boards for pile in Position.start(board).piles]
    assert sum(are_neighbours(*two) for pile in piles for two in pairwise(pile)) <= 5 * len(boards)
    assert len(set(piles)) == len(piles)


def test_one_number_under_close_aims_gives_no_near_copies():
    boards = [cards_of(deal(83, difficulty=aim)) for aim in (None, 87, 87.01, 88)]
    for one, other in combinations(boards, 2):
        assert sum(map(str.__eq__, one, other)) < 10


@pytest.mark.parametrize("aim", [9.99, 99.51, float("nan"), "50", True, -1])
def test_an_aim_out_of_reach_is_refused(aim):
    with pytest.raises(InputError, match=r"difficulty must be a number from 10 to 99\.5"):
        deal(1, difficulty=aim)


def test_a_limit_without_weights_says_how_to_get_them():
    with pytest.raises(InputError, match="crescent calibrate --redeals 2"):
        deal(1, difficulty=50, redeals=2)


def test_targets_must_rise():
    with pytest.raises(InputError, match="out of order"):
        Estimate("1 2", ((5000, 0), (5000, 1)))
