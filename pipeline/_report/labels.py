"""The names, colours and number formats that the page, the charts and the terminal share."""

from collections.abc import Iterable
from math import ceil, floor

from pipeline._grading.levels import LEVELS, MEDIUM, PROMISES
from pipeline._grading.measurements import HINT, PLAYERS

from .samples import Estimate
from .schema import CollectionFigures

GROUPS = {pack: promise.title for pack, promise in PROMISES.items()}
"""The deals that a win rate is taken over: each level, and plain deals whatever their level."""

COLOURS = {pack: promise.colour for pack, promise in PROMISES.items()}
LEVEL_KEY = {GROUPS[level]: COLOURS[level] for level in LEVELS}

BY_CONSTRUCTION = "†"

PEOPLE_TITLES = {"people": "People", "average_person": "An average person"}

LIMITS = {"redeals_3": "3 redeals", "redeals_4": "4 redeals"}
COMPARED = {
    **{name: player.title + "*" * (name in (HINT, "undo")) for name, player in PLAYERS.items()},
    "won": "Solver",
    "not_unwinnable": "Upper bound",
}
COMPARED_FOOTNOTE = "* Searches further ahead with 3 redeals than with 4"

NIGHT_MEASURES = {
    "won": "Won",
    **{level: GROUPS[level] for level in LEVELS},
    HINT: "Hints win",
    "hint_on_medium": f"Hints on {GROUPS[MEDIUM]}",
    "first_kept": "First candidate kept",
}
NIGHTS_SHOWN = 30
COLLECTIONS_SHOWN = 60
ROWS_SHOWN = 50
"""Of the withdrawals, and of the deals far from their level."""


def collection_file(collection: CollectionFigures) -> str:
    return f"collection-{collection['key']}.svg"


def yardstick(players: Iterable[str]) -> str:
    """The one simulated player to show where there is room for one."""
    return "crowd" if "crowd" in players else "noisy"


def interval(estimate: Estimate, between: str = "–") -> str:
    """In percentage points, rounded outward so that an interval never looks like a point."""
    # The inner rounding keeps an exact end from being pushed out by floating-point dust.
    low, high = (round(1000 * end, 6) for end in (estimate["low"], estimate["high"]))
    return between.join(
        f"{end / 10:.1f}".replace("100.0", "100") for end in (floor(low), ceil(high))
    )
