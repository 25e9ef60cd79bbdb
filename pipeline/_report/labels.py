"""The names and number formats that the page, the charts and the terminal share."""

from math import ceil, floor

from pipeline._grading.levels import LEVELS, PROMISES
from pipeline._grading.measurements import HINT

from .samples import Estimate

FORMAT_VERSION = 1
"""Of `summary.json` and `compare.json`."""

TITLES = {pack: promise.title for pack, promise in PROMISES.items()}

NIGHT_MEASURES = {
    "won": "Won",
    **{level: TITLES[level] for level in LEVELS},
    HINT: "Hints win",
    "hint_on_medium": "Hints on Medium",
    "first_kept": "First candidate kept",
}
NIGHTS_SHOWN = 30


def interval(estimate: Estimate, between: str = "–") -> str:
    """In percentage points, rounded outward so that an interval never looks like a point."""
    # The inner rounding keeps an exact end from being pushed out by floating-point dust.
    low = floor(round(1000 * estimate["low"], 6))
    high = ceil(round(1000 * estimate["high"], 6))
    return f"{low / 10}{between}{high / 10}".replace("100.0", "100")
