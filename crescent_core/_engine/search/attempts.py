"""The solver: a series of hunts for a win, and between them an exhaustive search for a proof."""

from crescent_core._engine.position.translation import to_record
from crescent_core.rules import Position
from crescent_core.solver import Answer

from .portfolio import hunts_for_a_win
from .runs import HuntRun, ProofRun
from .solutions import to_solution
from .tactics import ANY_REDEAL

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
