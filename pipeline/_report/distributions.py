"""How difficulty, solutions and the solver's work are spread over the deals."""

from bisect import bisect_left
from collections import Counter
from itertools import accumulate

from pipeline._grading.ladder_grader import LadderGrader
from pipeline._grading.levels import LEVELS

from .samples import Sample
from .schema import BudgetPoint, Difficulty, Lengths, Solutions
from .tally import BIN_WIDTH, BINS, Tally


def difficulty_spread(tally: Tally, calibration: LadderGrader) -> Difficulty:
    counts = tally.difficulty_bins
    return {
        "easy_below": calibration.easy_below,
        "hard_from": calibration.hard_from,
        "bin_width": BIN_WIDTH,
        "histogram": {level: [counts[level][bin] for bin in range(BINS)] for level in LEVELS},
    }


def solution_spread(tally: Tally, redeals: int) -> dict[str, Solutions]:
    moves, used = tally.solution_moves, tally.redeals_used
    return {
        level: {
            "moves": _lengths(moves[level]) if moves[level] else None,
            "redeals_used": [used[level][count] for count in range(redeals + 1)],
        }
        for level in LEVELS
    }


def budget_curve(tally: Tally, won: Sample, store_budget: int) -> list[BudgetPoint]:
    """From the first win to the store's budget, or further if a deep search won more."""
    points: list[BudgetPoint] = []
    for nodes, wins in tally.wins_within.items():
        if wins and (estimate := Sample.of_count(wins, won.deals).estimate()):
            points.append({"nodes": nodes, "won": estimate})
        if nodes >= store_budget and wins == won.hits:
            break
    return points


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
