"""What each stored deal adds to each of the report's rates."""

from collections.abc import Mapping

import polars as pl

from crescent_core.solver import VERDICTS
from pipeline._grading.levels import LEVELS, MEDIUM
from pipeline._grading.roster import HINT, LADDER

from .samples import WHOLE

Scores = Mapping[str, pl.Expr]
"""For each name, a deal's score from 0 to WHOLE, or null if the deal does not count."""


def _all_or_nothing(condition: pl.Expr) -> pl.Expr:
    return condition.cast(pl.Int64) * WHOLE


def _share_of_games(player: str) -> pl.Expr:
    wins, games = pl.col(f"{player}_wins"), pl.col(f"{player}_games")
    return (wins * WHOLE + games // 2) // games


_HINT = _all_or_nothing(pl.col("hint_won"))

PLAYER_SCORES: Scores = {HINT: _HINT} | {player: _share_of_games(player) for player in LADDER}
_VERDICTS: Scores = {name: _all_or_nothing(pl.col("verdict") == name) for name in VERDICTS}
_LEVELS: Scores = {name: _all_or_nothing(pl.col("level").eq_missing(name)) for name in LEVELS}
EVERY_SCORE: Scores = {
    **PLAYER_SCORES,
    **_VERDICTS,
    **_LEVELS,
    "hint_on_medium": pl.when(pl.col("level") == MEDIUM).then(_HINT),
    "undo_where_hints_lose": pl.when(~pl.col("hint_won")).then(PLAYER_SCORES["undo"]),
}


def nodes_to_win(budget: int) -> pl.Expr:
    """A player's win counts at the end of the budget, even if the solver ran a little over."""
    player_won = pl.any_horizontal("hint_won", *(pl.col(f"{name}_wins") > 0 for name in LADDER))
    return pl.when(player_won).then(pl.col("nodes").clip(upper_bound=budget)).otherwise("nodes")


def as_first_graded(deals: pl.LazyFrame, budget: int) -> pl.LazyFrame:
    """Take back the wins of a deep search, which some nights have had and others not."""
    stands = nodes_to_win(budget) <= budget
    return deals.with_columns(
        verdict=pl.when(stands).then("verdict").otherwise(pl.lit("unknown")),
        level=pl.when(stands).then("level"),
    )
