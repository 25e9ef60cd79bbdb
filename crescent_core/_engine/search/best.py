"""Better wins than the first one found: with fewer moves, or with fewer redeals."""

from dataclasses import replace

from crescent_core._engine.position.translation import to_record
from crescent_core._moves import REDEAL_MOVE
from crescent_core.rules import Position
from crescent_core.solver import BestAnswer, Goal

from .attempts import search
from .portfolio import hunts_for_fewer_moves
from .runs import HuntRun, ProofRun
from .solutions import to_solution

Outcome = tuple[str, int, bool]
"""The best solution, the nodes spent on bettering the first, and whether none can be better."""

_PROOF_PERCENT = 5
"""A round of a fresh deal is seldom proved lost, and then with few nodes."""


def search_best(start: Position, budget: int, goal: Goal) -> BestAnswer:
    first = search(start, budget)
    if first.solution is None:
        return BestAnswer(first.verdict, None, first.nodes, goal, False)
    better = _fewer_moves if goal == "moves" else _fewer_redeals
    solution, spent, proved = better(start, first.solution, budget - first.nodes)
    return BestAnswer("won", solution, min(first.nodes + spent, budget), goal, proved)


def _fewer_redeals(start: Position, solution: str, budget: int) -> Outcome:
    spent = 0
    while (used := solution.split().count(REDEAL_MOVE)) and spent < budget:
        answer = search(replace(start, redeals_left=used - 1), budget - spent, _PROOF_PERCENT)
        spent += answer.nodes
        if answer.solution is None:
            return solution, spent, answer.verdict == "unwinnable"
        solution = answer.solution
    return solution, spent, not used


def _fewer_moves(start: Position, solution: str, budget: int) -> Outcome:
    record, spent, ran_dry = to_record(start), 0, False
    for room, tactics in hunts_for_fewer_moves():
        if ran_dry or spent >= budget or _length(solution) == start.cards_left:
            break
        hunt = HuntRun(record, room, tactics)
        hunt.want_at_most(_length(solution) - 1)
        while (steps := hunt.until(budget - spent)) is not None and hunt.nodes <= budget - spent:
            solution = to_solution(start, steps)
            hunt.want_at_most(_length(solution) - 1)
        spent, ran_dry = spent + hunt.nodes, hunt.ran_dry
        del hunt  # Its memory goes before the next search takes more.
    if _length(solution) == start.cards_left or spent >= budget:
        return solution, spent, _length(solution) == start.cards_left
    # The proof is breadth first, so it finds the fewest steps, and no win has fewer moves.
    proof = ProofRun(record, budget - spent, max_steps=_length(solution) - 1)
    steps, spent = proof.until(budget - spent), spent + proof.nodes
    if steps is None or spent > budget:
        return solution, spent, proof.ran_dry and spent <= budget
    solution = min(solution, to_solution(start, steps), key=_length)
    return solution, spent, _length(solution) == len(steps)


def _length(solution: str) -> int:
    return len(solution.split())
