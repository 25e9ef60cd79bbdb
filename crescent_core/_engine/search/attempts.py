"""The solver: a series of hunts for a win, between them a search for a proof, then better wins."""

import threading
from abc import ABC, abstractmethod
from dataclasses import replace
from functools import lru_cache

from crescent_core._results import Answer, BestAnswer, Goal
from crescent_core.notation import REDEAL_MOVE
from crescent_core.rules import Position

from ..compiler import Array, Record
from ..network.evaluation import Network, new_network, shipped_weights
from ..position.records import NO_LIMIT, steps_to
from ..position.translation import to_record
from .hunt import Hunt, advance, new_hunt
from .proof import Proof, explore, new_proof
from .solutions import to_solution
from .tactics import ANY_REDEAL, Tactics, hunts_for_a_win, hunts_for_fewer_moves

_SLICE_NODES = 500_000
"""Compiled code ignores Ctrl-C, so it hands back control this often."""

_MAX_PROOF_NODES = 14_000_000
"""With the largest hunt, this bounds memory: a proof's node takes about 200 bytes."""

_MAX_KEPT_NODES = 50_000


class Run(ABC):
    def __init__(self, search: Hunt | Proof, room: int) -> None:
        self._search, self._progress, self._room = search, search.progress[0], room
        self.ran_dry = False

    @property
    def nodes(self) -> int:
        return int(self._progress["nodes"])

    def until(self, nodes: int) -> Array | None:
        """The steps of a win, unless the run first has `nodes` nodes in all, or is full or dry.

        It finishes the position that it is expanding, which may take it past `nodes`.
        """
        nodes = min(nodes, self._room)
        while self._progress["won"] < 0 and self.nodes < nodes and not self.ran_dry:
            self.ran_dry = not self._resume(min(self.nodes + _SLICE_NODES, nodes))
        won = self._progress["won"]
        return None if won < 0 else steps_to(self._search.positions, won)

    @abstractmethod
    def _resume(self, nodes: int) -> bool: ...


class HuntRun(Run):
    """A thread may have one at a time."""

    def __init__(self, start: Record, room: int, tactics: Tactics) -> None:
        redeals = int(start["redeals"])
        if room <= _MAX_KEPT_NODES:
            self._hunt = _kept_hunt(room, redeals, threading.get_ident())
            self._hunt.progress[0] = 0, 0, -1
        else:
            self._hunt = new_hunt(room, redeals)
        self._start, self._tactics = start, tactics
        self._network = _kept_network(threading.get_ident())
        super().__init__(self._hunt, room)

    def want_at_most(self, moves: int) -> None:
        """Forget the win, if there was one, and go on only to wins this short."""
        self._progress["won"], self._tactics = -1, self._tactics._replace(max_moves=moves)

    def _resume(self, nodes: int) -> bool:
        return advance(self._hunt, self._start, self._network, self._tactics, nodes)


class ProofRun(Run):
    def __init__(self, start: Record, nodes: int, max_steps: int = NO_LIMIT) -> None:
        room = min(nodes, _MAX_PROOF_NODES)
        self._proof = new_proof(start, room, max_steps)
        super().__init__(self._proof, room)

    def _resume(self, nodes: int) -> bool:
        return explore(self._proof, nodes)


@lru_cache(maxsize=4)
def _kept_hunt(room: int, redeals: int, _thread: int) -> Hunt:
    """Fresh pages of memory would add a tenth to a short hunt's time."""
    return new_hunt(room, redeals)


@lru_cache(maxsize=4)
def _kept_network(_thread: int) -> Network:
    """A hunt writes to its memo, so no two threads share one."""
    return new_network(shipped_weights())


_FIRST_PROOF_NODES = 10_000
"""Setting a proof up costs as much as a hunt of this size, so a smaller share waits."""


def search(start: Position, budget: int, proof_percent: int = 200) -> Answer:
    """With no redeal left, the proof gets `proof_percent` of as many nodes as the hunts."""
    if start.won:
        return Answer("won", "", 0)
    record, proof, hunted, explored = to_record(start), None, 0, 0
    for room, tactics in hunts_for_a_win(start.redeals_left):
        hunt = HuntRun(record, room, tactics)
        steps = hunt.until(budget - hunted - explored)
        hunted += hunt.nodes
        no_more_hunts = hunt.ran_dry and (tactics.slack == ANY_REDEAL or not start.redeals_left)
        del hunt  # Its memory goes before the next search takes more.
        # Fewer redeals make a proof likelier, so it gets more nodes.
        share = budget if no_more_hunts else hunted * proof_percent // 100 >> start.redeals_left**2
        if steps is None and (no_more_hunts or share >= _FIRST_PROOF_NODES):
            proof = proof or ProofRun(record, budget)
            steps, explored = proof.until(min(share, budget - hunted)), proof.nodes
        spent = hunted + explored
        if steps is not None and spent <= budget:
            return Answer("won", to_solution(start, steps), spent)
        if proof and proof.ran_dry and spent <= budget:
            return Answer("unwinnable", None, spent)
        if no_more_hunts or spent >= budget:
            break
    return Answer("unknown", None, budget)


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
