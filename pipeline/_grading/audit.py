"""Holds the levels that a site claims for its deals to our promises."""

from collections import Counter, defaultdict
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


class Rate(NamedTuple):
    """How often hints alone win the deals of a level that promises a rate."""

    level: str
    deals: int
    hint_wins: int

    @property
    def holds(self) -> bool:
        return PROMISES[self.level].holds(self.deals, self.hint_wins)


class Audit:
    """The judgements of a list of deals, and the rates over them."""

    def __init__(self) -> None:
        self.standings: Counter[Standing] = Counter()
        # By deal, since one that is listed twice is no more evidence of a rate.
        self._hint_won: defaultdict[str, dict[tuple[str, int], bool]] = defaultdict(dict)

    def add(self, level: str, row: Row) -> Judgement:
        judgement = judge(level, row["verdict"], row["hint_won"])
        self.standings[judgement.promise] += 1
        if PROMISES[level].is_a_rate:
            self._hint_won[level][row["id"], row["redeals"]] = row["hint_won"]
        return judgement

    @property
    def rates(self) -> list[Rate]:
        return [Rate(level, len(won), sum(won.values())) for level, won in self._hint_won.items()]

    @property
    def passed(self) -> bool:
        return not self.standings["broken"] and all(rate.holds for rate in self.rates)


def audited(board: str, redeals: int, nodes: int, hint: Hint) -> Row:
    deal = GradedDeal.of_board(board, redeals)
    measurements.follow_hints(deal, hint)
    if deal.verdict != "won":
        measurements.solve(deal, nodes)
    if deal.verdict == "unknown":  # Any player may find the win that a level promises.
        measurements.play_others(deal, _LAST_TRIES)
    return {"verdict": deal.verdict, "hint_won": deal.hint_won}
