"""The columns of a graded deal."""

from typing import Any, Literal, TypedDict

from crescent_core.solver import Verdict

Level = Literal["easy", "medium", "hard"]

Row = dict[str, Any]
"""A deal's columns, or an answer about it, where the set of keys varies."""

LEVELS: tuple[Level, ...] = ("easy", "medium", "hard")
PACKS = (*LEVELS, "any")

LADDER = ("random", "noisy", "undo")
"""The seeded players, weakest first. Each has `_games`, `_wins` and `_cards_left` columns."""


class Measurements(TypedDict):
    """What solving and playing one deal found. `_cards_left` is summed over a player's games."""

    id: str
    board: str
    redeals: int
    verdict: Verdict
    solution: str | None
    solution_moves: int | None
    redeals_used: int | None
    nodes: int
    hint_won: bool
    hint_cards_left: int
    random_games: int
    random_wins: int
    random_cards_left: int
    noisy_games: int
    noisy_wins: int
    noisy_cards_left: int
    undo_games: int
    undo_wins: int
    undo_cards_left: int


class GradedDeal(Measurements):
    level: Level | None
    difficulty: float | None
