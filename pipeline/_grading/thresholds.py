"""Derives the two thresholds from a sample of measured deals."""

from collections.abc import Iterable
from itertools import accumulate

from crescent_core.hints import HINT_VERSION
from pipeline._errors import CheckError

from .calibration import GRADER_VERSION, Calibration
from .columns import Measurements
from .levels import difficulty
from .promises import MEDIUM_HINT_RATE

# Each aims a little above what is wanted of fresh deals: 15% and 80%.
_HARD_SHARE = 0.17
_MEDIUM_UNDO_RATE = 0.82

_FEWEST_IN_A_LEVEL = 10


def calibrate(deals: Iterable[Measurements], redeals: int, seed: int) -> Calibration:
    """Make hard as small, and so as hard, as it may be.

    Hard takes the hardest hint losses: a fair share of the won deals, and more until the few-undos
    player wins enough of medium. The other hint losses are medium, along with as many of the
    hardest hint wins as bring its hint rate to the middle of the promise.
    """
    count = 0
    winners: list[tuple[float, float]] = []
    losers: list[tuple[float, float]] = []
    for deal in deals:
        count += 1
        if deal["verdict"] == "won":
            scores = difficulty(deal), deal["undo_wins"] / deal["undo_games"]
            (winners if deal["hint_won"] else losers).append(scores)
    winners.sort(reverse=True)
    losers.sort()
    undo_wins_of_winners, undo_wins_of_losers = (
        [0, *accumulate(rate for _, rate in group)] for group in (winners, losers)
    )
    hint_rate = sum(MEDIUM_HINT_RATE) / 2
    least_hard = min(round(_HARD_SHARE * (len(winners) + len(losers))), len(losers) // 2)
    for losses in range(len(losers) - max(least_hard, _FEWEST_IN_A_LEVEL), _FEWEST_IN_A_LEVEL, -1):
        wins = round(losses * hint_rate / (1 - hint_rate))
        if wins > len(winners) - _FEWEST_IN_A_LEVEL:
            continue
        undo_wins = undo_wins_of_winners[wins] + undo_wins_of_losers[losses]
        if undo_wins >= _MEDIUM_UNDO_RATE * (wins + losses):
            easy_below, hard_from = winners[wins - 1][0], losers[losses][0]
            return Calibration(
                GRADER_VERSION, HINT_VERSION, redeals, easy_below, hard_from, count, seed
            )
    raise CheckError(
        f"{count:,} deals with {redeals} redeals do not fill three levels ({len(winners):,} won by "
        f"hints, {len(losers):,} won otherwise): try more --deals; under some limits, three "
        "levels do not exist"
    )
