"""The difficulty scale: from the crowd's points to a percentile of all deals."""

from bisect import bisect_right
from collections.abc import Sequence

from crescent_core.cards import DEALT
from crescent_core.crowd import WIN_POINTS, mean_points

from .columns import Row

PERCENTILES = (0.1, 0.5, 1, 2, 3, *range(5, 100, 5), 97, 98, 99, 99.5, 99.9)
"""A scale holds the crowd's mean points at each of these difficulties."""

Scale = Sequence[float]

_DIFFICULTIES = (0, *PERCENTILES, 100)


def points_of(row: Row) -> float:
    return mean_points(row["crowd_games"], row["crowd_wins"], row["crowd_cards_left"])


def fit_scale(points: Sequence[float]) -> tuple[float, ...]:
    ranks = [100 * (rank + 0.5) / len(points) for rank in range(len(points))]
    falling = sorted(points, reverse=True)
    return tuple(round(_between(each, ranks, falling), 3) for each in PERCENTILES)


def difficulty_at(points: float, scale: Scale) -> float:
    return round(_between(points, _with_ends(scale)[::-1], _DIFFICULTIES[::-1]), 3)


def points_at(difficulty: float, scale: Scale) -> float:
    return _between(difficulty, _DIFFICULTIES, _with_ends(scale))


def _with_ends(scale: Scale) -> tuple[float, ...]:
    return (WIN_POINTS, *scale, -DEALT)


def _between(x: float, xs: Sequence[float], ys: Sequence[float]) -> float:
    """Linear interpolation. NumPy's may fuse its operations, and so differ between machines."""
    above = bisect_right(xs, x)
    if above in (0, len(xs)):
        return float(ys[max(above - 1, 0)])
    share = (x - xs[above - 1]) / (xs[above] - xs[above - 1])
    return ys[above - 1] + share * (ys[above] - ys[above - 1])
