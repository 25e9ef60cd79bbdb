"""What a worker does for one deal. It imports no table library, so workers start fast."""

from dataclasses import replace
from typing import NamedTuple

from crescent_core.deals import deal as plain_board
from crescent_core.hints import HINT_VERSION
from crescent_core.solver import SOLVER_VERSION
from pipeline._errors import CheckError, UnpublishableError
from pipeline._grading.candidates import candidate_deal, find_deal, why_unfilled
from pipeline._grading.deals import GRADER_VERSION, GradedDeal
from pipeline._grading.grader import Grader
from pipeline._grading.levels import ANY
from pipeline._grading.measurements import Hint

VERSIONS = f"solver {SOLVER_VERSION}, hint {HINT_VERSION}, grader {GRADER_VERSION}"


class Effort(NamedTuple):
    grader: Grader
    nodes: int
    hint: Hint
    versions: str = VERSIONS
    """Those of the process that sends the task. A cluster's worker may have others installed."""


class Order(NamedTuple):
    """A deal that is still to be dealt."""

    source: str
    serial: int
    seed: int
    target: str | float
    """A level, Any, or a difficulty."""
    turn: int
    """How many deals of its source had this target before it."""


Task = Order | GradedDeal
"""Of a deal that is given, only what it lacks is measured."""


def carry_out(effort: Effort, task: Task) -> GradedDeal:
    if effort.versions != VERSIONS:
        raise CheckError(
            f"a worker has {VERSIONS}, but this run has {effort.versions}. "
            "Install the same Crescent on every machine."
        )
    deal = task if isinstance(task, GradedDeal) else _dealt(effort, task)
    deal = effort.grader.measured(deal, effort.nodes, effort.hint)
    return replace(deal, source=task.source, serial=task.serial)


def _dealt(effort: Effort, order: Order) -> GradedDeal:
    grader, (_, serial, seed, target, turn) = effort.grader, order
    if target == ANY:
        return GradedDeal.of_board(plain_board(seed, serial), grader.redeals)
    if not isinstance(target, str):
        return candidate_deal(grader, seed, serial, aim=target)
    deal = find_deal(grader, target, seed, serial, turn, effort.nodes, effort.hint)
    if deal is None:
        raise UnpublishableError(
            f"the level {target} does not fill: {why_unfilled(grader, target)}. Nothing was "
            "published. `crescent calibrate` tries the bands; give it your --hint-command, if any."
        )
    return deal
