"""Intervals for observed rates."""

from math import sqrt
from statistics import NormalDist


def rate_interval(wins: float, games: float, confidence: float = 0.95) -> tuple[float, float]:
    """Wilson's score interval, which stays sensible at rates of 0 and 1."""
    if not games:
        return 0.0, 1.0
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre = wins + z * z / 2
    reach = z * sqrt(wins * (games - wins) / games + z * z / 4)
    scale = games + z * z
    return max(0.0, (centre - reach) / scale), min(1.0, (centre + reach) / scale)
