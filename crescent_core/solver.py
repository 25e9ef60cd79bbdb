"""The solver's answers and budgets. Its engine loads on first use."""

from dataclasses import dataclass
from typing import Literal, get_args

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

Verdict = Literal["won", "unwinnable", "unknown"]

VERDICTS: tuple[Verdict, ...] = ("won", "unwinnable", "unknown")

Goal = Literal["moves", "redeals"]
"""What the best win has fewest of."""


@dataclass(frozen=True)
class Answer:
    """The solver's answer. `solution` is there only for `won`, and the rules have replayed it."""

    verdict: Verdict
    solution: str | None
    nodes: int


@dataclass(frozen=True)
class BestAnswer(Answer):
    """The best win found. `proved_best` says that no win has fewer moves, or fewer redeals."""

    best: Goal
    proved_best: bool


def solve_position(
    position: Position, nodes: int = DEFAULT_NODES, best: Goal | None = None
) -> Answer:
    """Try to win from here within `nodes` positions. With `best`, the rest go to a better win."""
    nodes = require_whole_number("nodes", nodes, 1, MAX_NODES)
    if best is None:
        from ._engine.search.attempts import search

        return search(position, nodes)
    if best not in get_args(Goal):
        raise InputError(f"best must be 'moves', 'redeals' or None, not {best!r}")
    from ._engine.search.best import search_best

    return search_best(position, nodes, best)
