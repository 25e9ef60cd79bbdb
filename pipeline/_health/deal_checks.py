"""Checks one stored deal against the rules, the hint and its calibration. Runs in a worker."""

from collections.abc import Iterator
from typing import NamedTuple

from crescent_core.deals import deal_id
from crescent_core.errors import InputError
from pipeline._errors import HintError
from pipeline._grading.deals import GRADER_VERSION, GradedDeal
from pipeline._grading.grader import Grader, span
from pipeline._grading.levels import ANY, PROMISES
from pipeline._grading.measurements import Hint


class Claim(NamedTuple):
    """A deal, the calibration that it was published under, and any level that it was dealt for."""

    deal: GradedDeal
    grader: Grader
    target: str | None


def check_deal(hint: Hint, claim: Claim) -> list[str]:
    deal = claim.deal
    try:
        faults = [*_verdict_faults(deal, claim.grader), *_promise_faults(deal, hint)]
    except HintError:
        raise
    except InputError as error:
        faults = [f"it does not replay: {error}"]
    if deal.grader_version == GRADER_VERSION:  # An earlier grader's formula is gone.
        faults += _grade_faults(claim)
    place = f"{deal.pack}, position {deal.position}" if deal.pack else deal.source
    return [f"{place}, deal {deal.id}: {fault}" for fault in faults]


def _verdict_faults(deal: GradedDeal, grader: Grader) -> Iterator[str]:
    if deal.id != deal_id(deal.board):
        yield f"the id of its board is {deal_id(deal.board)}"
    if deal.redeals != grader.redeals:
        yield f"it was graded under {deal.redeals} redeals, the folder under {grader.redeals}"
    if deal.verdict == "won":
        end = deal.start.after(deal.solution or "")
        if not end.won:
            yield f"its solution does not win: {end.cards_left} cards are left"
    elif deal.solution or deal.level or deal.hint_won or deal.random_wins:
        yield f"its verdict is {deal.verdict}, yet it has been won"


def _promise_faults(deal: GradedDeal, hint: Hint) -> Iterator[str]:
    if deal.pack not in (None, ANY) and not (deal.level == deal.pack and deal.clear):
        yield f"it is in the {deal.pack} pack, but it is no clear example of that level"
    hint_won = hint(deal.start, "").won
    outcome = f"hints alone {'win' if hint_won else 'do not win'} it"
    if PROMISES[deal.pack or ANY].hints_win not in (None, hint_won):
        yield f"{outcome}, which breaks the promise of {deal.pack}"
    elif hint_won != deal.hint_won:
        yield f"{outcome}, but its row says otherwise"


def _grade_faults(claim: Claim) -> Iterator[str]:
    deal, grader, target = claim
    graded = grader.graded(deal)
    for column in ("level", "difficulty", "clear"):
        stored, due = getattr(deal, column), getattr(graded, column)
        if stored != due:
            yield f"its {column} is {stored}, but its measurements give {due}"
    if target in grader.further and not grader.admits(target, deal.difficulty or -1):
        yield f"it lies outside the band of {target}, {span(grader.further[target])}"
