"""Rates over deals, with intervals that take the deal, not the game, as the unit of chance.

Games on one deal are alike: a hundred games on each of ten deals say little more than ten deals do.
"""

from dataclasses import dataclass
from functools import lru_cache
from math import sqrt
from typing import TypedDict

from pipeline._grading.levels import rate_interval

WHOLE = 100_000
"""A deal's score when every game is won. Whole numbers add up the same in any order."""

_PADDING = 2
_DIGITS = 6


class Estimate(TypedDict):
    """A share from 0 to 1, or a difference of two, with its 95% interval."""

    value: float
    low: float
    high: float
    deals: int


@dataclass(frozen=True)
class Sample:
    """The sums of one score, from 0 to WHOLE, over some deals."""

    deals: int = 0
    total: int = 0
    squares: int = 0

    def plus(self, score: int) -> "Sample":
        return Sample(self.deals + 1, self.total + score, self.squares + score * score)

    @property
    def rate(self) -> float:
        return self.total / (self.deals * WHOLE)

    def scatter(self) -> float:
        """The sum of squared deviations, plus that of a few all-or-nothing deals.

        The addition keeps a small sample of deals that happen to agree from passing for certainty.
        """
        deviations = (self.squares * self.deals - self.total**2) / (self.deals * WHOLE**2)
        return deviations + _PADDING * self.rate * (1 - self.rate)

    def interval(self) -> tuple[float, float]:
        """Wilson's interval for as many independent games as would scatter the rate as much.

        With one game a deal, that number is the number of deals.
        """
        games: float = self.deals
        if scatter := self.scatter():
            games *= (self.deals + _PADDING) * self.rate * (1 - self.rate) / scatter
        return rate_interval(self.rate * games, games)

    def estimate(self) -> Estimate | None:
        return _rounded(self.rate, *self.interval(), self.deals) if self.deals else None


@dataclass(frozen=True)
class PairedSample:
    """Two scores for each of the same deals."""

    first: Sample = Sample()
    second: Sample = Sample()
    products: int = 0

    def plus(self, first: int, second: int) -> "PairedSample":
        products = self.products + first * second
        return PairedSample(self.first.plus(first), self.second.plus(second), products)

    def gain(self) -> Estimate:
        """The second rate less the first, with Newcombe's interval for paired rates."""
        first, second = self.first, self.second
        shared = (self.products - first.total * second.total / first.deals) / WHOLE**2
        spread = sqrt(first.scatter() * second.scatter())
        correlation = shared / spread if spread else 0.0

        def reach(one: float, other: float) -> float:
            return sqrt(one * one + other * other - 2 * correlation * one * other)

        first_low, first_high = first.interval()
        second_low, second_high = second.interval()
        gain = second.rate - first.rate
        low = gain - reach(second.rate - second_low, first_high - first.rate)
        high = gain + reach(second_high - second.rate, first.rate - first_low)
        return _rounded(gain, low, high, first.deals)


@lru_cache(maxsize=4096)  # Years of nights have the same few counts over and over.
def estimate_of(hits: int, deals: int) -> Estimate | None:
    """The share of deals that have some trait."""
    return Sample(deals, hits * WHOLE, hits * WHOLE**2).estimate()


def _rounded(value: float, low: float, high: float, deals: int) -> Estimate:
    return {
        "value": round(value, _DIGITS),
        "low": round(low, _DIGITS),
        "high": round(high, _DIGITS),
        "deals": deals,
    }
