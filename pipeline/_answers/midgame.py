"""Whether a game in progress can still be won, and if not, where it went wrong."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from crescent_core._verdicts import Answer


@dataclass(frozen=True)
class Prospect:
    """Positions are named by how many moves had been played; 0 is the deal itself.

    A win was found after `last_winnable` moves and after no later move. From `lost_from` on the
    game is proved lost. Between the two the solver ran out of budget, which proves nothing.
    """

    now: Answer
    last_winnable: int | None
    last_solution: str | None
    lost_from: int | None


def assess(played: int, solve_after: Callable[[int], Answer]) -> Prospect:
    """`solve_after(n)` is the solver's answer after the first n of the `played` moves."""
    answer = cache(solve_after)
    now = answer(played)
    lost_from = None
    if now.verdict == "unwinnable":
        # A proof holds for every later position too, so none of those needs a search.
        lost_from = bisect_left(
            range(played), True, key=lambda n: answer(n).verdict == "unwinnable"
        )
    # A search that ran out says nothing of later positions, so here each must be tried.
    for moves in reversed(range(played + 1 if lost_from is None else lost_from)):
        found = answer(moves)
        if found.verdict == "won":
            return Prospect(now, moves, found.solution, lost_from)
        if found.verdict == "unwinnable":
            lost_from, now = moves, replace(now, verdict="unwinnable")
    return Prospect(now, None, None, lost_from)
