"""What each stored deal adds to each of the report's rates."""

from collections.abc import Mapping

import polars as pl

from crescent_core.solver import VERDICTS
from pipeline._grading.levels import LEVELS
from pipeline._grading.roster import HINT, PLAYERS, seeded_players
from pipeline._store.store import Store

from .samples import WHOLE

Scores = Mapping[str, pl.Expr]
"""For each name, a deal's score from 0 to WHOLE, or null if the deal does not count."""


def clear_level(store: Store) -> pl.Expr:
    """`clear_in`: the level of a clear deal, else null. Under grader 1 every won deal is clear."""
    has_gaps = "clear" in store.columns
    return (pl.when("clear").then("level") if has_gaps else pl.col("level")).alias("clear_in")


def share_of(wins: str, games: str) -> pl.Expr:
    return (pl.col(wins).cast(pl.Int64) * WHOLE + pl.col(games) // 2) // pl.col(games)


def player_scores(store: Store) -> Scores:
    """Of the players that this folder's grader has, in the roster's order."""
    scores = {HINT: _all_or_nothing(pl.col("hint_won"))} | {
        name: share_of(f"{name}_wins", f"{name}_games")
        for name in seeded_players(store.manifest.grader_version)
    }
    return {name: scores[name] for name in PLAYERS if name in scores}


def promise_scores(store: Store) -> Scores:
    players = player_scores(store)
    return {
        **players,
        "undo_where_hints_lose": pl.when(~pl.col("hint_won")).then(players["undo"]),
        "won": _all_or_nothing(pl.col("verdict") == "won"),
    }


def random_scores(store: Store) -> Scores:
    clear = clear_level(store)
    return {
        **player_scores(store),
        **{name: _all_or_nothing(pl.col("verdict") == name) for name in VERDICTS},
        **{name: _all_or_nothing(pl.col("level").eq_missing(name)) for name in LEVELS},
        **{f"clear {name}": _all_or_nothing(clear.eq_missing(name)) for name in LEVELS},
    }


def nodes_to_win(store: Store) -> pl.Expr:
    """A player's win counts at the end of the budget, even if the solver ran a little over."""
    players = seeded_players(store.manifest.grader_version)
    player_won = pl.any_horizontal("hint_won", *(pl.col(f"{name}_wins") > 0 for name in players))
    within_budget = pl.col("nodes").clip(upper_bound=store.manifest.nodes)
    return pl.when(player_won).then(within_budget).otherwise("nodes")


def _all_or_nothing(condition: pl.Expr) -> pl.Expr:
    return condition.cast(pl.Int64) * WHOLE
