from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from crescent_core import InputError, Position, deal, solve
from crescent_core.solver import solve_position
from tests.core.positions import (
    LAST_CARD_ENDINGS,
    can_be_won,
    hinted_position,
    position_of,
    small_position,
    start_of,
)


@pytest.mark.parametrize("redeals", range(10))
def test_solutions_win_under_every_limit(redeals):
    starts = [start_of(21, number, redeals) for number in range(1, 9)]
    answers = {start: solve_position(start, 60_000) for start in starts}
    for start, answer in answers.items():
        assert (answer.solution is not None) == (answer.verdict == "won")
        assert not answer.solution or start.after(answer.solution).won
    assert any(answer.verdict == "won" for answer in answers.values())


@pytest.mark.parametrize("seeds", [pytest.param(range(4), marks=pytest.mark.small), range(4, 250)])
def test_verdicts_agree_with_unpruned_search(seeds):
    for position in map(small_position, seeds):
        verdict = solve_position(position, 10**6).verdict
        assert verdict == ("won" if can_be_won(position) else "unwinnable")


@pytest.mark.parametrize(("piles", "redeals"), LAST_CARD_ENDINGS)
def test_wins_that_move_a_last_card_are_found(piles, redeals):
    position = position_of(piles, redeals)
    assert can_be_won(position)
    assert not can_be_won(position, move_last_cards=False)
    assert solve_position(position, 10**6).verdict == "won"


@pytest.mark.small
@pytest.mark.parametrize("nodes", [1, 7, 90])
def test_a_budget_that_runs_out_gives_unknown(nodes):
    answer = solve(deal(21), nodes=nodes)
    assert (answer.verdict, answer.solution, answer.nodes) == ("unknown", None, nodes)


def test_no_budget_short_of_the_proof_gives_unwinnable():
    position = position_of("6C2D/3C5C4CAC7C2C/AD", 2)
    proved = solve_position(position, 10**6)
    assert proved.verdict == "unwinnable"
    assert solve_position(position, proved.nodes + 1) == proved
    assert solve_position(position, proved.nodes - 1).verdict == "unknown"


def test_a_blocked_deal_is_proved_unwinnable():
    start = start_of(900_001, 5, 0)
    assert solve_position(start).verdict == "unwinnable"
    assert not can_be_won(start)


def test_an_answer_does_not_depend_on_the_deals_before_it():
    first = solve(deal(22, 1))
    solve(deal(22, 2))
    assert solve(deal(22, 1)) == first


@pytest.mark.parametrize("slice_nodes", [1, 777])
def test_an_answer_does_not_depend_on_how_the_work_is_sliced(monkeypatch, slice_nodes):
    starts = [start_of(24, 1, 4), start_of(24, 2, 2), hinted_position(24, 90)]
    whole = [solve_position(start, 40_000) for start in starts]
    monkeypatch.setattr("crescent_core._engine.search.attempts._SLICE_NODES", slice_nodes)
    assert [solve_position(start, 40_000) for start in starts] == whole
    assert whole[0].nodes > slice_nodes


def test_solving_from_the_middle_continues_the_game():
    board = deal(23)
    moves = solve(board).solution.split()
    opening = " ".join(moves[:60])
    assert Position.start(board).after(f"{opening} {solve(board, after=opening).solution}").won
    assert solve(board, after=" ".join(moves)).solution == ""


def test_small_numpy_integers_are_taken_as_numbers():
    """The deal takes the whole budget, whose shares would overflow 16 bits."""
    answer = solve(deal(21, 1), redeals=np.int8(0), nodes=np.int16(30_000))
    assert answer == solve(deal(21, 1), redeals=0, nodes=30_000)
    assert (answer.nodes, type(answer.nodes)) == (30_000, int)


def test_threads_that_take_turns_get_the_answers_of_one(monkeypatch):
    boards = [deal(22, number) for number in range(1, 13)]
    alone = list(map(solve, boards))
    monkeypatch.setattr("crescent_core._engine.search.attempts._SLICE_NODES", 20)
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(solve, boards)) == alone


def test_a_wrong_budget_is_refused():
    with pytest.raises(InputError, match="nodes must be"):
        solve(deal(1), nodes=0)
