"""The one test of each level's promise, which every command uses."""

from pipeline._statistics import rate_interval

MEDIUM_HINT_RATE = (0.30, 0.37)
MEDIUM_CONFIDENCE = 0.999

PROMISES = {
    "easy": "Following the hints alone wins every deal.",
    "medium": "Hints alone win about one deal in three; the rest fall to thought and a few undos.",
    "hard": "A solution exists, but hints alone never find it.",
    "any": "A random deal, unfiltered; it may be lost.",
}


def hint_promise_holds(level: str, deals: int, hint_wins: int) -> bool:
    """Easy and hard hold deal by deal. Medium is a rate, and a small pack never fails by chance."""
    if level == "easy":
        return hint_wins == deals
    if level == "hard":
        return hint_wins == 0
    if level == "medium":
        low, high = rate_interval(hint_wins, deals, MEDIUM_CONFIDENCE)
        return high >= MEDIUM_HINT_RATE[0] and low <= MEDIUM_HINT_RATE[1]
    return True
