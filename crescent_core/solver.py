"""The solver's answers and budgets. Its engine loads on first use."""

from dataclasses import dataclass
from typing import Literal

from .errors import require_whole_number
from .rules import Position

__all__ = [
    "DEEP_NODES",
    "DEFAULT_NODES",
    "MAX_NODES",
    "SOLVER_VERSION",
    "VERDICTS",
    "Answer",
    "Verdict",
    "solve_position",
]

SOLVER_VERSION = 1
"""Raise it whenever the search or its weights change, so that no run mixes two solvers."""

DEFAULT_NODES = 2_000_000
DEEP_NODES = 200_000_000
MAX_NODES = 100_000_000_000

Verdict = Literal["won", "unwinnable", "unknown"]

VERDICTS: tuple[Verdict, ...] = ("won", "unwinnable", "unknown")


@dataclass(frozen=True)
class Answer:
    """The solver's answer. `solution` is there only for `won`, and the rules have replayed it."""

    verdict: Verdict
    solution: str | None
    nodes: int


def solve_position(position: Position, nodes: int = DEFAULT_NODES) -> Answer:
    """Try to win from here within `nodes` positions."""
    nodes = require_whole_number("nodes", nodes, 1, MAX_NODES)
    from ._engine.search.attempts import search

    return search(position, nodes)
