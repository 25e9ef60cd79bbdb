"""Holds the levels that a site claims for its deals to our promises."""

from collections import Counter
from typing import Literal, NamedTuple

from crescent_core.solver import Verdict
from pipeline._grading.columns import Row
from pipeline._grading.levels import PROMISES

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
    if level != "medium" and not PROMISES[level].holds(1, hint_won):
        return Judgement("broken", f"hints alone {'win' if hint_won else 'do not win'} it")
    if verdict == "unknown":
        return Judgement("unconfirmed", "no win was found within the budget; try --deep")
    return Judgement("kept")


class Audit:
    """The judgements of a list of deals, and Medium's rate over them."""

    def __init__(self) -> None:
        self.standings: Counter[Standing] = Counter()
        # By deal, since one that is listed twice is no more evidence of the rate.
        self._medium: dict[tuple[str, int], bool] = {}

    def add(self, level: str, row: Row) -> Judgement:
        judgement = judge(level, row["verdict"], row["hint_won"])
        self.standings[judgement.promise] += 1
        if level == "medium":
            self._medium[row["id"], row["redeals"]] = row["hint_won"]
        return judgement

    @property
    def medium_deals(self) -> int:
        return len(self._medium)

    @property
    def medium_hint_wins(self) -> int:
        return sum(self._medium.values())

    @property
    def rate_holds(self) -> bool:
        return PROMISES["medium"].holds(self.medium_deals, self.medium_hint_wins)

    @property
    def passed(self) -> bool:
        return self.rate_holds and not self.standings["broken"]
