"""Derives the two thresholds from a sample of measured deals."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate

from crescent_core._versions import HINT_VERSION
from pipeline._errors import CheckError

from .calibration import GRADER_VERSION, Calibration
from .columns import Measurements
from .levels import difficulty
from .promises import MEDIUM_HINT_RATE

_HARD_UNDO_RATE = 0.06
"""Aimed well under the promised 10%: deals chosen for losing games win a few more on a rerun."""

_FEWEST_IN_A_LEVEL = 10


def calibrate(deals: Iterable[Measurements], redeals: int, seed: int) -> Calibration:
    """Hard takes the hardest hint losses while the few-undos player still almost never wins them.

    The other hint losses are medium. Easy then ends where the hint wins above it bring medium's
    hint rate to the middle of its promise.
    """
    count, winners, losers = 0, [], []
    for deal in deals:
        count += 1
        if deal["verdict"] == "won" and deal["hint_won"]:
            winners.append(difficulty(deal))
        elif deal["verdict"] == "won":
            losers.append((difficulty(deal), deal["undo_wins"] / deal["undo_games"]))
    winners.sort(reverse=True)
    losers.sort(reverse=True)
    undo_wins = accumulate(rate for _, rate in losers)
    hard = max((n for n, wins in enumerate(undo_wins, 1) if wins <= _HARD_UNDO_RATE * n), default=0)
    hard_from = losers[hard - 1][0] if hard else 100.0
    medium_losses = bisect_left(sorted(score for score, _ in losers), hard_from)
    rate = sum(MEDIUM_HINT_RATE) / 2
    medium_wins = round(medium_losses * rate / (1 - rate))
    sizes = {"easy": len(winners) - medium_wins, "medium": medium_wins, "hard": hard}
    if thin := [level for level, size in sizes.items() if size < _FEWEST_IN_A_LEVEL]:
        raise CheckError(
            f"{count:,} deals with {redeals} redeals give too few for {' and '.join(thin)} "
            f"({len(winners):,} won by hints, {len(losers):,} won otherwise): try more --deals; "
            "under some limits three levels do not exist"
        )
    easy_below = winners[medium_wins - 1]
    return Calibration(GRADER_VERSION, HINT_VERSION, redeals, easy_below, hard_from, count, seed)
