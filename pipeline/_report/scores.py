"""What each stored deal adds to the report's rates, and the sums, which are streamed.

Three sets of deals take part: the packs for the promises, `level_deals` for figures by level, and
`plain_deals` for every figure about all deals.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import polars as pl

from crescent_core.solver import VERDICTS
from pipeline._grading.levels import ANY, LEVELS
from pipeline._grading.measurements import HINT, PLAYERS
from pipeline._store.folder import Folder

from .samples import WHOLE, Sample
from .schema import Rates

Samples = dict[str, Sample]

Scores = Mapping[str, pl.Expr]
"""For each name, a deal's score from 0 to WHOLE, or null if the deal does not count."""


def plain_deals(store: Folder) -> pl.LazyFrame:
    return store.pack(ANY)


def level_deals(store: Folder) -> pl.LazyFrame:
    return store.deals.filter(pl.col("pack") != ANY)


def is_aimed(store: Folder) -> pl.Expr:
    return pl.col("aim").is_not_null()


def is_dealt(store: Folder) -> pl.Expr:
    return ~pl.col("source").str.starts_with("import-")


def samples_by(column: str, deals: pl.LazyFrame, scores: Scores) -> dict[Any, Samples]:
    """The samples of some scores for each value of a column. Those of any other value are empty."""
    sums = {
        name: pl.struct(deals=score.count(), total=score.sum(), squares=(score * score).sum())
        for name, score in ((name, pl.col(name)) for name in scores)
    }
    groups = deals.select(column, **scores).group_by(column).agg(**sums)
    return defaultdict(
        lambda: dict.fromkeys(scores, Sample()),
        {
            row[column]: {name: Sample(**row[name]) for name in scores}
            for row in groups.collect(engine="streaming").iter_rows(named=True)
        },
    )


def samples_of(deals: pl.LazyFrame, scores: Scores) -> Samples:
    return samples_by("all", deals.with_columns(all=pl.lit("all")), scores)["all"]


def rates_of(samples: Samples) -> Rates:
    return {name: sample.estimate() for name, sample in samples.items()}


def counts_of(deals: pl.LazyFrame, *values: str | pl.Expr) -> pl.DataFrame:
    """Each combination of some values, with its number of `deals`."""
    return deals.group_by(values).agg(deals=pl.len().cast(pl.Int64)).collect(engine="streaming")


def clear_level(store: Folder) -> pl.Expr:
    """`clear_in`: the level of a clear deal, else null. Under grader 1 every won deal is clear."""
    has_gaps = True
    return (pl.when("clear").then("level") if has_gaps else pl.col("level")).alias("clear_in")


def share_of(wins: str, games: str) -> pl.Expr:
    return (pl.col(wins).cast(pl.Int64) * WHOLE + pl.col(games) // 2) // pl.col(games)


def player_scores(store: Folder) -> Scores:
    """Of the players that this folder's grader has, in the roster's order."""
    scores = {HINT: _all_or_nothing(pl.col("hint_won"))} | {
        name: share_of(f"{name}_wins", f"{name}_games")
        for name in ("random", "noisy", "undo", "crowd")
    }
    return {name: scores[name] for name in PLAYERS if name in scores}


def promise_scores(store: Folder) -> Scores:
    players = player_scores(store)
    return {
        **players,
        "undo_where_hints_lose": pl.when(~pl.col("hint_won")).then(players["undo"]),
        "won": _all_or_nothing(pl.col("verdict") == "won"),
    }


def plain_scores(store: Folder) -> Scores:
    clear = clear_level(store)
    return {
        **player_scores(store),
        **{name: _all_or_nothing(pl.col("verdict") == name) for name in VERDICTS},
        **{name: _all_or_nothing(pl.col("level").eq_missing(name)) for name in LEVELS},
        **{f"clear {name}": _all_or_nothing(clear.eq_missing(name)) for name in LEVELS},
    }


def nodes_to_win(store: Folder) -> pl.Expr:
    """A player's win counts where the solver stopped, or at its budget if it ran a little over."""
    players = ("random", "noisy", "undo", "crowd")
    player_won = pl.any_horizontal("hint_won", *(pl.col(f"{name}_wins") > 0 for name in players))
    within_budget = pl.col("nodes").clip(upper_bound=store.nodes)
    return pl.when(player_won).then(within_budget).otherwise("nodes")


def _all_or_nothing(condition: pl.Expr) -> pl.Expr:
    return condition.cast(pl.Int64) * WHOLE
