"""Holds the levels that a site claims for its deals to our promises."""

from typing import Literal, NamedTuple

from crescent_core.solver import Verdict
from pipeline._grading.promises import hint_promise_holds

Standing = Literal["kept", "broken", "unconfirmed"]


class Judgement(NamedTuple):
    promise: Standing
    reason: str | None = None


def judge(level: str, verdict: Verdict, hint_won: bool) -> Judgement:
    """The part of a promise that one deal can keep. Medium's rate is judged over all its deals."""
    if level == "any":
        return Judgement("kept")
    if verdict == "unwinnable":
        return Judgement("broken", "it cannot be won (proved)")
    if level != "medium" and not hint_promise_holds(level, 1, hint_won):
        return Judgement("broken", f"hints alone {'win' if hint_won else 'do not win'} it")
    if verdict == "unknown":
        return Judgement("unconfirmed", "no win was found within the budget; try --deep")
    return Judgement("kept")
