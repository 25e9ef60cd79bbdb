"""The one table of levels, and the one test of a level's promise."""

from math import sqrt
from statistics import NormalDist
from typing import Literal, NamedTuple

RATE_CONFIDENCE = 0.999
FEWEST_TO_TELL = 250
"""With so many deals, a rate is known to within ten points at that confidence."""

SAME_WITHIN = 0.15
"""Levels whose win rates are nearer than this feel the same."""
_APART_FROM = 0.10

Standing = Literal["held", "broken", "unsure"]
Interval = tuple[float, float]


class Promise(NamedTuple):
    """What a pack promises its players. `hint_rate` bounds the share that hints alone win."""

    title: str
    russian_title: str
    text: str
    hint_rate: tuple[float, float]
    colour: str

    @property
    def hints_win(self) -> bool | None:
        """What the hints must do on every single deal, or None if they may do either."""
        low, high = self.hint_rate
        return bool(low) if low == high else None

    @property
    def is_a_rate(self) -> bool:
        return self.hints_win is None and self.hint_rate != (0, 1)

    def holds(self, deals: int, hint_wins: int) -> bool:
        """A rate is broken only beyond doubt, so a small pack never fails by chance."""
        if self.hints_win is not None:
            return hint_wins == deals * self.hints_win
        low, high = rate_interval(hint_wins, deals, RATE_CONFIDENCE)
        return high >= self.hint_rate[0] and low <= self.hint_rate[1]

    def standing(self, deals: int, hint_wins: int) -> Standing:
        """A rate that is not broken has held only if enough deals show it within its bounds."""
        if not self.holds(deals, hint_wins):
            return "broken"
        low, high = self.hint_rate
        enough = deals >= (FEWEST_TO_TELL if self.is_a_rate else 1)
        return "held" if enough and low <= hint_wins / deals <= high else "unsure"


EASY, MEDIUM, HARD, ANY = "easy", "medium", "hard", "any"

# Teal rather than green, which many readers cannot tell from red.
PROMISES = {
    EASY: Promise(
        "Easy", "Лёгкий", "Following the hints alone wins every deal.", (1, 1), "#2a9d8f"
    ),
    MEDIUM: Promise(
        "Medium",
        "Средний",
        "Hints alone win about one deal in three; the rest fall to thought and a few undos.",
        (0.30, 0.37),
        "#e9a820",
    ),
    HARD: Promise(
        "Hard", "Сложный", "A solution exists, but hints alone never find it.", (0, 0), "#b23a48"
    ),
    ANY: Promise("Any", "Любой", "A random deal, unfiltered; it may be lost.", (0, 1), "#7b8794"),
}

PACKS = tuple(PROMISES)
LEVELS = tuple(pack for pack in PACKS if pack != ANY)
"""Easiest first. Every won deal has one of them."""


def feel_the_same(easier: Interval, harder: Interval) -> bool | None:
    """By the intervals of two neighbouring levels' win rates. None if those cannot tell.

    It is true as well if the harder level is the one that is won more often.
    """
    if easier[0] - harder[1] > _APART_FROM:
        return False
    return True if easier[1] - harder[0] < SAME_WITHIN else None


def rate_interval(wins: float, games: float, confidence: float = 0.95) -> Interval:
    """Wilson's score interval, which stays sensible at rates of 0 and 1."""
    if not games:
        return 0.0, 1.0
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre = wins + z * z / 2
    reach = z * sqrt(wins * (games - wins) / games + z * z / 4)
    scale = games + z * z
    return max(0.0, (centre - reach) / scale), min(1.0, (centre + reach) / scale)
