"""The solver: hunts for a win under rising budgets, and proves a loss where the hunt runs dry."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import count

from ._budgets import DEFAULT_NODES, MAX_NODES
from ._engine.compiling import Record
from ._engine.hunt import Hunt, Tactics, advance, begin, new_hunt
from ._engine.position import steps_to
from ._engine.proof import Proof, explore, new_proof
from ._engine.translating import to_record
from ._engine.weights import shipped_weights
from ._errors import require_whole_number
from ._rules import DEFAULT_REDEALS, Position, position_after
from ._solutions import to_solution
from ._verdicts import Answer

_FIRST_ATTEMPT_NODES = 50_000
_MAX_SEARCH_NODES = 12_000_000
"""Bounds memory: a node takes at most about 250 bytes."""

_REUSED_NODES = 200_000
_SLICE_NODES = 500_000
"""Compiled code ignores Ctrl-C, so it hands back control this often."""

_reused_hunt = lru_cache(maxsize=8)(new_hunt)


def solve(
    board: str, *, redeals: int = DEFAULT_REDEALS, nodes: int = DEFAULT_NODES, after: str = ""
) -> Answer:
    """Try to win the board, or the game after the moves `after`, within `nodes` positions."""
    require_whole_number("nodes", nodes, 1, MAX_NODES)
    return solve_position(position_after(board, after, redeals), nodes)


def solve_position(start: Position, nodes: int) -> Answer:
    if start.is_won():
        return Answer("won", "", 0)
    record, weights, spent = to_record(start), shipped_weights(), 0
    for size, tactics in _attempts():
        hunt = (_reused_hunt if size <= _REUSED_NODES else new_hunt)(size, start.redeals_left)
        begin(hunt, record, weights, tactics)
        resume = partial(advance, hunt, weights=weights, tactics=tactics)
        ran_dry = not _run(hunt, resume, min(size, nodes - spent))
        spent += int(hunt.progress[0]["nodes"])
        if hunt.progress[0]["won"] >= 0:
            return _won(start, hunt, spent)
        del hunt, resume  # before the next search claims its memory
        if ran_dry or spent >= nodes:
            break
    return _prove(start, record, spent, nodes) if spent < nodes else Answer("unknown", None, nodes)


def _attempts() -> Iterator[tuple[int, Tactics]]:
    for number in count():
        size = min(_FIRST_ATTEMPT_NODES * 4**number, _MAX_SEARCH_NODES)
        yield size, Tactics(60, 30, 0, 30, 40 * min(number, 1), number, 50, 50)


def _prove(start: Position, record: Record, spent: int, nodes: int) -> Answer:
    size = min(nodes - spent, _MAX_SEARCH_NODES)
    proof = new_proof(record, size)
    ran_dry = not _run(proof, partial(explore, proof), size)
    spent += int(proof.progress[0]["nodes"])
    if proof.progress[0]["won"] >= 0:
        return _won(start, proof, spent)
    return Answer("unwinnable", None, spent) if ran_dry else Answer("unknown", None, nodes)


def _run(search: Hunt | Proof, resume: Callable[[int], bool], nodes: int) -> bool:
    """False if the search runs out of positions before it wins or reaches `nodes`."""
    for limit in range(_SLICE_NODES, nodes + _SLICE_NODES, _SLICE_NODES):
        if not resume(min(limit, nodes)):
            return False
        if search.progress[0]["won"] >= 0:
            break
    return True


def _won(start: Position, search: Hunt | Proof, spent: int) -> Answer:
    steps = steps_to(search.positions, search.progress[0]["won"])
    return Answer("won", to_solution(start, steps), spent)
