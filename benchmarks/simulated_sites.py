"""Fresh deals, and how often simulated players win each, for the benchmarks of ratings.

Both are slow to make, so they are cached. Delete the cache after a change to the players.
"""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import polars as pl
from joblib import Memory

import pipeline
from benchmarks import judges
from crescent_core import Position
from crescent_core.players import play_games
from pipeline._catalog.rating import ratings_from
from pipeline._grading.levels import LEVELS
from pipeline._messages import telling
from pipeline._ratings.summary import RatingSummary

CACHE = Path(tempfile.gettempdir()) / "crescent-benchmarks"
JUDGES = judges.JUDGES
OTHERS = {"random": 300, "noisy": 60, "undo": 20}
"""Crescent's other players and their games on a deal, the weakest first."""
_OTHER_SEED = 7919


def built(seed: int, per_level: int) -> Path:
    data = CACHE / f"data-{seed}-{per_level}"
    if not data.exists():
        pipeline.build(data, CACHE / "reports", seed=seed, per_level=per_level, jobs=1)
    return data


def levels_of(data: Path) -> pl.DataFrame:
    deals = pipeline.scan(data).select("id", "pack", "board", "difficulty").collect()
    return pl.concat(deals.filter(pack=level) for level in LEVELS)


def rated(log: pl.DataFrame, data: Path) -> tuple[pl.DataFrame, RatingSummary]:
    with telling(verbose=False):
        return ratings_from(log, data)


def with_chances(deals: pl.DataFrame, players: Iterable[str]) -> pl.DataFrame:
    """Adds a column for each player, with the share of their games that they win."""
    boards = tuple(deals["board"])
    return deals.with_columns(pl.Series(player, _chances(boards, player)) for player in players)


@Memory(CACHE, verbose=0).cache  # type: ignore[untyped-decorator]
def _chances(boards: tuple[str, ...], player: str) -> list[float]:
    if player in JUDGES:
        return [judges.win_rate(board, player) for board in boards]
    games = OTHERS[player]
    starts = (Position.start(board) for board in boards)
    return [play_games(start, player, games, _OTHER_SEED).wins / games for start in starts]
