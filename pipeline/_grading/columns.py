"""The columns of a stored deal. Each grader declares its own from these."""

from typing import Any

Row = dict[str, Any]
"""A deal's columns, or an answer about it."""

Columns = dict[str, type]

PLACE: Columns = {"pack": str, "position": int}
"""Only a pack has these."""


def counts_of(*players: str) -> Columns:
    figures = "games", "wins", "cards_left"
    return {f"{player}_{figure}": int for player in players for figure in figures}


def columns_with(own: Columns) -> Columns:
    """What every grader stores, in its order, around a grader's own columns."""
    deal = {"id": str, **PLACE, "board": str, "redeals": int}
    grade = {"verdict": str, "level": str, "difficulty": float}
    solver = {"solution": str, "solution_moves": int, "redeals_used": int, "nodes": int}
    games = {"hint_won": bool, "hint_cards_left": int, **counts_of("random", "noisy", "undo")}
    return {**deal, **grade, **solver, **games, **own, "source": str, "number": int, "name": str}
