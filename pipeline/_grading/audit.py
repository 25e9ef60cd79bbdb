"""Holds the levels that a site claims for its deals to our promises."""

from typing import Literal, NamedTuple

from crescent_core.solver import Verdict

from . import measurements
from .deals import GradedDeal, Row
from .levels import ANY, PROMISES
from .measurements import Hint

Standing = Literal["kept", "broken", "unconfirmed"]

_LAST_TRIES = {"random": 100, "noisy": 60, "undo": 32}


class Judgement(NamedTuple):
    promise: Standing
    reason: str | None = None


def judge(level: str, verdict: Verdict, hint_won: bool) -> Judgement:
    """The part of a promise that one deal can keep. Medium's rate is judged over all its deals."""
    if level == ANY:
        return Judgement("kept")
    if verdict == "unwinnable":
        return Judgement("broken", "it cannot be won (proved)")
    if not PROMISES[level].is_a_rate and not PROMISES[level].holds(1, hint_won):
        return Judgement("broken", f"hints alone {'win' if hint_won else 'do not win'} it")
    if verdict == "unknown":
        return Judgement("unconfirmed", "no win was found within the budget; try --deep")
    return Judgement("kept")


def audited(board: str, redeals: int, nodes: int, hint: Hint) -> Row:
    deal = GradedDeal.of_board(board, redeals)
    measurements.follow_hints(deal, hint)
    if deal.verdict != "won":
        measurements.solve(deal, nodes)
    if deal.verdict == "unknown":  # Any player may find the win that a level promises.
        measurements.play_others(deal, _LAST_TRIES)
    return {"verdict": deal.verdict, "hint_won": deal.hint_won}
