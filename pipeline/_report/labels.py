"""The names, colours and number formats that the page, the charts and the terminal share."""

from math import ceil, floor

from .samples import Estimate

PLAYERS = {
    "random": "Random",
    "noisy": "Short-sighted",
    "hint": "Hints alone",
    "undo": "A few undos",
}

COMPARED = (
    PLAYERS
    | {player: f"{PLAYERS[player]}*" for player in ("hint", "undo")}
    | {"won": "Solver", "not_unwinnable": "Upper bound"}
)
COMPARED_FOOTNOTE = "* Searches further ahead with 3 redeals than with 4"

GROUPS = {"easy": "Easy", "medium": "Medium", "hard": "Hard", "any": "Any"}
"""The deals that a win rate is taken over: each level, and random deals whatever their level."""

# Teal rather than green, which many readers cannot tell from red.
COLOURS = {"easy": "#2a9d8f", "medium": "#e9a820", "hard": "#b23a48", "any": "#7b8794"}

NIGHT_MEASURES = {
    "won": "Won",
    "easy": "Easy",
    "medium": "Medium",
    "hard": "Hard",
    "hint": "Hints win",
    "hint_on_medium": "Hints on Medium",
}
NIGHTS_SHOWN = 30


def interval(estimate: Estimate, between: str = "–") -> str:
    """In percentage points, rounded outward so that an interval never looks like a point."""
    # The inner rounding keeps an exact end from being pushed out by floating-point dust.
    low, high = (round(1000 * end, 6) for end in (estimate["low"], estimate["high"]))
    return between.join(
        f"{end / 10:.1f}".replace("100.0", "100") for end in (floor(low), ceil(high))
    )
