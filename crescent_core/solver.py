"""The solver's answers and budgets. Its engine loads on first use."""

from typing import get_args

from ._engine import LOADING
from ._results import Answer, BestAnswer, Goal, Verdict
from .errors import InputError, require_whole_number
from .rules import Position

__all__ = [
    "DEEP_NODES",
    "DEFAULT_NODES",
    "MAX_NODES",
    "SOLVER_VERSION",
    "VERDICTS",
    "Answer",
    "BestAnswer",
    "Goal",
    "Verdict",
    "solve_position",
]

SOLVER_VERSION = 2
"""Raise it whenever the search or its weights change, so that no run mixes two solvers."""

DEFAULT_NODES = 2_000_000
DEEP_NODES = 200_000_000
MAX_NODES = 100_000_000_000

VERDICTS: tuple[Verdict, ...] = get_args(Verdict)


def solve_position(
    position: Position, nodes: int = DEFAULT_NODES, best: Goal | None = None
) -> Answer:
    """Try to win from here within `nodes` positions. With `best`, the rest go to a better win."""
    nodes = require_whole_number("nodes", nodes, 1, MAX_NODES)
    if best is not None and best not in get_args(Goal):
        raise InputError(f"best must be 'moves', 'redeals' or None, not {best!r}")
    with LOADING:
        from ._engine.search.attempts import search, search_best

    return search_best(position, nodes, best) if best else search(position, nodes)
