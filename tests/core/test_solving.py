from collections import Counter

import numba
import numpy as np
import pytest

from crescent_core import InputError, deal, solve
from crescent_core._engine.position.translation import to_record
from crescent_core._engine.search.attempts import solve_position
from crescent_core._engine.search.dead_ends import is_dead, new_scratch
from crescent_core._engine.search.proof import _same, explore, new_proof
from crescent_core._engine.search.solutions import to_solution
from crescent_core.notation import parse_moves
from crescent_core.rules import Position
from tests.core.positions import can_be_won, position_of, small_position

# Every win from these moves a pile's last card onto another pile.
LAST_CARD_ENDINGS = [
    ("6C2D/3C5C4CAC7C2C/AD", 3),
    ("AD/6C2D/4C5C3CAC7C2C", 3),
    ("6C2D/5C4C3CACAH7C2C/AD", 3),
    ("2D/AH/3D6C/2H3C5C4CACAD7C3H2C", 4),
]


def dead(position):
    return is_dead(to_record(position), new_scratch())


def line_of(position, solution):
    position = position.copy()
    for move in parse_moves(solution):
        yield position
        position.play(move)
    assert position.won


@pytest.mark.parametrize("redeals", range(10))
def test_solutions_win_under_every_limit_and_pass_no_dead_end(redeals):
    answers = {deal(21, n): solve(deal(21, n), redeals=redeals, nodes=60_000) for n in range(1, 9)}
    for board, answer in answers.items():
        assert (answer.solution is not None) == (answer.verdict == "won")
        if answer.solution:
            assert not any(map(dead, line_of(Position.start(board, redeals), answer.solution)))
    assert any(answer.verdict == "won" for answer in answers.values())


def test_verdicts_agree_with_unpruned_search():
    outcomes = Counter()
    for seed in range(250):
        position = small_position(seed)
        winnable = can_be_won(position)
        proof = new_proof(to_record(position), 100_000)
        assert explore(proof, 100_000) == winnable, seed
        assert solve_position(position, 10**6).verdict == ("won" if winnable else "unwinnable")
        outcomes[winnable, dead(position)] += 1
    assert outcomes[True, True] == 0
    assert min(outcomes[True, False], outcomes[False, True], outcomes[False, False]) >= 10


@pytest.mark.parametrize(("piles", "redeals"), LAST_CARD_ENDINGS)
def test_wins_that_move_a_last_card_are_found(piles, redeals):
    position = position_of(piles, redeals)
    assert can_be_won(position)
    assert not can_be_won(position, move_last_cards=False)
    answer = solve_position(position, 10**6)
    assert answer.verdict == "won"
    assert not any(map(dead, line_of(position, answer.solution)))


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
    board = deal(900_001, 5)
    assert solve(board, redeals=0).verdict == "unwinnable"
    assert not can_be_won(Position.start(board, 0))


def test_an_answer_does_not_depend_on_the_deals_before_it():
    first = solve(deal(22, 1))
    solve(deal(22, 2))
    assert solve(deal(22, 1)) == first


def test_solving_from_the_middle_continues_the_game():
    board = deal(23)
    moves = solve(board).solution.split()
    opening = " ".join(moves[:60])
    assert Position.start(board).after(f"{opening} {solve(board, after=opening).solution}").won
    assert solve(board, after=" ".join(moves)).solution == ""


def test_detours_are_taken_out():
    there, back, first_home, second_home = 1, 32, 16, 48
    steps = [there, back, there, second_home, second_home, first_home]
    assert to_solution(position_of("KCJC/QC"), steps) == "1>A 2>A 1>A"


def test_a_card_does_not_go_home_only_to_be_transferred():
    position = position_of("AC2C3C4C5CKCQCJCTC9C8C7C6C7C")
    position.foundations["C", "A"], position.foundations["C", "K"] = 6, 8
    assert to_solution(position, [16] * 14).split()[:3] == ["1>K", "1>K", "1>A"]


def test_the_proof_tells_positions_apart_when_their_hashes_agree():
    same = numba.njit(lambda position, other: _same(position, other))
    first, twin, other = (to_record(position_of(p)) for p in ("KCQC/JC", "KCQC/JC", "KC/QCJC"))
    other["key"] = first["key"]
    assert (same(first, twin), same(first, other)) == (True, False)


def test_small_numpy_integers_are_taken_as_numbers():
    """The deal takes the whole budget, whose shares would overflow 16 bits."""
    answer = solve(deal(21, 1), redeals=np.int8(0), nodes=np.int16(30_000))
    assert answer == solve(deal(21, 1), redeals=0, nodes=30_000)
    assert (answer.nodes, type(answer.nodes)) == (30_000, int)


def test_a_line_that_does_not_win_is_never_stored():
    with pytest.raises(RuntimeError, match="does not win"):
        to_solution(position_of("KCQC"), [16])


def test_a_wrong_budget_is_refused():
    with pytest.raises(InputError, match="nodes must be"):
        solve(deal(1), nodes=0)
