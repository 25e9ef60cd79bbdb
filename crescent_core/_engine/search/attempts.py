"""The solver: a series of hunts for a win, and between them an exhaustive search for a proof."""

from collections.abc import Callable
from functools import partial

from crescent_core._engine.network.weights import shipped_weights
from crescent_core._engine.position.translation import to_record
from crescent_core._engine.position.tree import steps_to
from crescent_core.rules import Position
from crescent_core.solver import Answer

from .hunt import Hunt, Tactics, advance, begin, new_hunt
from .portfolio import attempts
from .proof import Proof, explore, new_proof
from .solutions import to_solution

_MAX_PROOF_NODES = 14_000_000
"""With the largest hunt, this bounds memory: either kind of node takes about 200 bytes."""

_SLICE_NODES = 500_000
"""Compiled code ignores Ctrl-C, so it hands back control this often."""


def search(start: Position, nodes: int) -> Answer:
    if start.won:
        return Answer("won", "", 0)
    solver = _Solver(start, nodes)
    for size, tactics in attempts():
        if answer := solver.hunt(size, tactics) or solver.prove():
            return answer
        if solver.is_done():
            break
    return Answer("unknown", None, nodes)


class _Solver:
    def __init__(self, start: Position, budget: int) -> None:
        self._start, self._record, self._budget = start, to_record(start), budget
        self._hunted = self._explored = 0
        self._hunts_ran_dry = False
        self._proof: Proof | None = None

    def is_done(self) -> bool:
        return self._hunts_ran_dry or self._left() <= 0

    def hunt(self, size: int, tactics: Tactics) -> Answer | None:
        hunt, weights = new_hunt(size, self._start.redeals_left), shipped_weights()
        begin(hunt, self._record, weights, tactics)
        resume = partial(advance, hunt, weights, tactics)
        self._hunts_ran_dry = not _run(hunt, resume, min(size, self._left()))
        self._hunted += int(hunt.progress[0]["nodes"])
        return self._win_of(hunt)

    def prove(self) -> Answer | None:
        """Carry the proof on. Fewer redeals make it likelier, so it gets more nodes."""
        share = (
            self._budget if self._hunts_ran_dry else 2 * self._hunted >> self._start.redeals_left
        )
        room = min(self._budget, _MAX_PROOF_NODES)
        self._proof = proof = self._proof or new_proof(self._record, room)
        limit = min(share, room, self._budget - self._hunted)
        ran_dry = not _run(proof, partial(explore, proof), limit)
        self._explored = int(proof.progress[0]["nodes"])
        if ran_dry and self._left() >= 0:
            return Answer("unwinnable", None, self._spent())
        return self._win_of(proof)

    def _spent(self) -> int:
        return self._hunted + self._explored

    def _left(self) -> int:
        return self._budget - self._spent()

    def _win_of(self, search: Hunt | Proof) -> Answer | None:
        # A search finishes the position that it is expanding, which may take it past the budget.
        if (won := search.progress[0]["won"]) < 0 or self._left() < 0:
            return None
        return Answer(
            "won", to_solution(self._start, steps_to(search.positions, won)), self._spent()
        )


def _run(search: Hunt | Proof, resume: Callable[[int], bool], nodes: int) -> bool:
    """False if the search runs out of positions before it wins or reaches `nodes`."""
    progress = search.progress[0]
    while progress["won"] < 0 and progress["nodes"] < nodes:
        if not resume(min(int(progress["nodes"]) + _SLICE_NODES, nodes)):
            return False
    return True
