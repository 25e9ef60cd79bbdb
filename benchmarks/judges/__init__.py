"""Three simulated players from outside the grader, by whom its levels are judged.

They share no code and no evaluation with the crowd and take no part in tuning it. Their few numbers
were set for their overall win rates and speed alone: never change one to agree with a grade.
"""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np

from . import beginner, digger, planner
from .table import PILES, RANKS, TABLE, lay_out

JUDGES = {"beginner": 400, "digger": 300, "planner": 150}
"""Each judge's games on a deal, the weakest judge first."""


def _game_counter(sources: str) -> Callable[..., int]:
    def count_wins(tables: Any, cards: Any, redeals: int, judge: int, games: int) -> int:
        # Numba's cache sees a closure's values, but no edit to another file.
        wins = 0 * len(sources)
        table = tables[0]
        for _ in range(games):
            lay_out(table, cards, redeals)
            if judge == 0:
                beginner.play(table)
            elif judge == 1:
                digger.play(table)
            else:
                planner.play(tables)
            wins += table.left == 0
        return wins

    counter: Callable[..., int] = numba.njit(count_wins, cache=True)
    return counter


_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_count_wins = _game_counter(hashlib.sha256(_SOURCES).hexdigest())


def play(board: str, judge: str, games: int, redeals: int = 4, seed: int = 0) -> tuple[int, Any]:
    """The number of games won, and the table as the last game left it."""
    pairs = zip(*[iter(board.replace("/", ""))] * 2, strict=True)
    cards = ["CDHS".index(suit) * RANKS + "A23456789TJQK".index(rank) for rank, suit in pairs]
    tables = np.zeros(3, TABLE)
    tables["dice"] = int.from_bytes(hashlib.sha256(f"{board} {judge} {seed}".encode()).digest()[:8])
    piles = np.array(cards).reshape(PILES, -1)
    return _count_wins(tables, piles, redeals, list(JUDGES).index(judge), games), tables[0]


def win_rate(
    board: str, judge: str, games: int | None = None, redeals: int = 4, seed: int = 0
) -> float:
    games = games or JUDGES[judge]
    return play(board, judge, games, redeals, seed)[0] / games


def win_rates(board: str, redeals: int = 4, seed: int = 0) -> dict[str, float]:
    return {judge: win_rate(board, judge, redeals=redeals, seed=seed) for judge in JUDGES}
