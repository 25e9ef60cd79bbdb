"""How difficulty, solutions and the solver's work are spread over the deals."""

from bisect import bisect_left
from collections import Counter
from itertools import accumulate, pairwise
from operator import attrgetter

import polars as pl

from crescent_core.solver import MAX_NODES
from pipeline._grading.grader import Grader
from pipeline._grading.levels import LEVELS
from pipeline._store.folder import Folder

from .samples import Sample
from .schema import Bands, BudgetPoint, Difficulty, Lengths, Solutions
from .scores import clear_level, counts_of, is_aimed, nodes_to_win

_BIN_WIDTH = 2
_BINS = 100 // _BIN_WIDTH
_BUDGETS = [
    step * 10**power for power in range(1, len(str(MAX_NODES))) for step in (10, 15, 20, 30, 50, 70)
]

SCALE = (0, 100)


def difficulty_spread(store: Folder) -> Difficulty:
    grader = store.grader
    easy_below, hard_from = attrgetter("easy_below", "hard_from")(grader)
    bins = (pl.col("difficulty").floor().cast(pl.Int64) // _BIN_WIDTH).clip(0, _BINS - 1)
    deals = store.deals.with_columns(clear_level(store), bin=bins, aimed=is_aimed(store))
    spread = counts_of(deals, "level", "clear_in", "bin", "aimed")
    unaimed = spread.filter(aimed=False)
    return {
        "easy_below": easy_below,
        "hard_from": hard_from,
        **bands_of(grader),
        "scale": "A deal of difficulty D is lost by about D% of the crowd.",
        "rules": grader.describe_levels(),
        "bin_width": _BIN_WIDTH,
        "histogram": _histogram(unaimed),
        "clear_histogram": _histogram(unaimed.drop_nulls("clear_in")),
        "aimed_histogram": _histogram(spread.filter(aimed=True)),
    }


def solution_spread(deals: pl.LazyFrame, redeals: int) -> dict[str, Solutions]:
    spread = counts_of(deals, "level", "solution_moves", "redeals_used")
    moves, used = _by_level(spread, "solution_moves"), _by_level(spread, "redeals_used")
    return {
        level: {
            "moves": _lengths(moves[level]) if moves[level] else None,
            "redeals_used": [used[level][count] for count in range(redeals + 1)],
        }
        for level in LEVELS
    }


def budget_curve(deals: pl.LazyFrame, won: Sample, store: Folder) -> list[BudgetPoint]:
    """From the first win to the store's budget, or further if a deep search won more."""
    spent = counts_of(deals.filter(verdict="won"), nodes_to_win(store).alias("nodes"))
    points: list[BudgetPoint] = []
    for nodes in sorted({*_BUDGETS, store.nodes}):
        wins = int(spent["deals"].filter(spent["nodes"] <= nodes).sum())
        if wins and (estimate := Sample.of_count(wins, won.deals).estimate()):
            points.append({"nodes": nodes, "won": estimate})
        if nodes >= store.nodes and wins == won.hits:
            break
    return points


def _histogram(spread: pl.DataFrame) -> dict[str, list[int]]:
    by_level = _by_level(spread, "bin")
    return {level: [counts[at] for at in range(_BINS)] for level, counts in by_level.items()}


def _by_level(spread: pl.DataFrame, column: str) -> dict[str, Counter[int]]:
    sums = spread.drop_nulls(column).group_by("level", column).agg(pl.sum("deals"))
    return {
        level: Counter(dict(sums.filter(level=level).drop("level").iter_rows())) for level in LEVELS
    }


def _lengths(counts: Counter[int]) -> Lengths:
    lengths = sorted(counts)
    reached = list(accumulate(counts[length] for length in lengths))

    def quantile(share: float) -> int:
        return lengths[bisect_left(reached, share * reached[-1])]

    return {
        "shortest": lengths[0],
        "lower_quartile": quantile(0.25),
        "median": quantile(0.5),
        "upper_quartile": quantile(0.75),
        "longest": lengths[-1],
    }


def bands_of(grader: Grader) -> Bands:
    bands = grader.bands
    steps = pairwise(bands[level] for level in LEVELS)
    return {
        "bands": {level: list(bands[level]) for level in LEVELS},
        "gaps": [[lower[1], upper[0]] for lower, upper in steps if lower[1] < upper[0]],
    }


def reaches(grader: Grader) -> dict[str, tuple[float, float]]:
    """Each level's band with the gaps beside it: beyond these bounds lies another level."""
    bands = [grader.bands[level] for level in LEVELS]
    found = {}
    for at, (level, band) in enumerate(zip(LEVELS, bands, strict=True)):
        below = bands[at - 1][1] if at else SCALE[0]
        above = bands[at + 1][0] if at + 1 < len(bands) else SCALE[1]
        # Grader 1's Medium spans the whole scale, and belongs between its neighbours.
        low, high = (below, above) if band == SCALE else band
        found[level] = min(low, below), max(high, above)
    return found
