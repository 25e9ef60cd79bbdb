from collections import Counter
from dataclasses import replace

import pytest

from crescent_core import InputError, Position, deal, solve
from crescent_core.solver import solve_position
from tests.core.positions import can_be_won, fewest_moves, small_position, start_of

ENDINGS = [small_position(seed) for seed in range(250)]


def moves_of(answer):
    return answer.solution.split()


def test_the_fewest_moves_are_called_proved_only_if_unpruned_search_agrees():
    outcomes = Counter()
    for position in filter(can_be_won, ENDINGS):
        answer = solve_position(position, 10**5, "moves")
        assert position.after(answer.solution).won
        assert not answer.proved_best or len(moves_of(answer)) == fewest_moves(position)
        outcomes[answer.proved_best, len(moves_of(answer)) > position.cards_left] += 1
    assert outcomes[True, True] >= 10


def test_the_fewest_redeals_of_an_ending_are_found_and_proved():
    used = Counter()
    for position in filter(can_be_won, ENDINGS):
        answer = solve_position(position, 10**6, "redeals")
        redeals = moves_of(answer).count("R")
        assert answer.proved_best and position.after(answer.solution).won
        assert not redeals or not can_be_won(replace(position, redeals_left=redeals - 1))
        used[redeals] += 1
    assert used[1] and used[2]


@pytest.mark.parametrize(("best", "count"), [("moves", len), ("redeals", lambda m: m.count("R"))])
def test_a_deals_best_win_beats_its_first_within_the_budget(best, count):
    starts = [start_of(25, number) for number in (1, 2, 3)]
    answers = [solve_position(start, 200_000, best) for start in starts]
    for start, answer in zip(starts, answers, strict=True):
        assert count(moves_of(answer)) < count(moves_of(solve_position(start)))
        assert start.after(answer.solution).won
        assert answer.nodes <= 200_000
        assert answer.proved_best == (count(moves_of(answer)) == 0)


@pytest.mark.parametrize("best", ["moves", "redeals"])
def test_with_no_node_to_spare_the_first_win_stands_unproved(best):
    first = solve(deal(25))
    answer = solve(deal(25), nodes=first.nodes + 1, best=best)
    assert (answer.solution, answer.proved_best) == (first.solution, False)
    assert solve(deal(25), nodes=10, best=best).verdict == "unknown"


@pytest.mark.parametrize("best", ["moves", "redeals"])
def test_the_best_win_does_not_depend_on_how_the_work_is_sliced(monkeypatch, best):
    whole = solve(deal(26), after="R", nodes=100_000, best=best)
    monkeypatch.setattr("crescent_core._engine.search.attempts._SLICE_NODES", 333)
    assert solve(deal(26), after="R", nodes=100_000, best=best) == whole
    assert Position.start(deal(26)).after(f"R {whole.solution}").won


def test_an_unknown_goal_is_refused():
    with pytest.raises(InputError, match="best must be 'moves', 'redeals' or None, not 'time'"):
        solve(deal(1), best="time")
