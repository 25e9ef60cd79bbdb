"""The work done on one deal in a worker. It imports no table library, so workers start fast."""

from typing import NamedTuple

from crescent_core.errors import InputError
from crescent_core.hints import HINT_VERSION, play_hints
from crescent_core.rules import Position
from crescent_core.solver import SOLVER_VERSION, solve_position
from pipeline._errors import CheckError
from pipeline._grading.aimed_grader import AimedGrader
from pipeline._grading.calibration import NEWEST_GRADER, grader_from_json
from pipeline._grading.columns import Row
from pipeline._grading.grader import Grader
from pipeline._grading.measurements import Hint, solution_columns

VERSIONS = f"solver {SOLVER_VERSION}, hint {HINT_VERSION}, grader {NEWEST_GRADER}"


class Effort(NamedTuple):
    grader: Grader
    nodes: int
    hint: Hint = play_hints
    versions: str = VERSIONS
    """Those of the process that sends the task. A cluster's worker may have others installed."""


class DealOrder(NamedTuple):
    """An aimed deal that is still to be dealt."""

    target: str | float
    """A level, or a difficulty."""
    seed: int
    turn: int
    """How many deals of its source had this target before it."""
    calibration: Row | None
    """The one that first dealt it, if that is no longer the folder's."""


class Task(NamedTuple):
    """What is known of a deal, its board or `order` at least, and how far to search if unknown."""

    row: Row
    deep_nodes: int = 0

    @property
    def needs_search(self) -> bool:
        return bool(self.row.get("verdict") == "unknown" and self.row["nodes"] < self.deep_nodes)

    def needs_games(self, grader: Grader) -> bool:
        return "verdict" not in self.row or grader.lacks_games(self.row)


def complete(effort: Effort, task: Task) -> Row:
    """Solve and play whatever the row lacks, and grade it. What it holds stands."""
    if effort.versions != VERSIONS:
        raise CheckError(
            f"a worker has {VERSIONS}, but this run has {effort.versions}. "
            "Install the same Crescent on every machine."
        )
    grader, row = effort.grader, _dealt(effort, **task.row) if "order" in task.row else task.row
    start = Position.start(row["board"], grader.redeals)

    def played(row: Row) -> Row:
        is_whole = not Task(row).needs_games(grader)
        return row if is_whole else grader.measure(start, effort.nodes, hint=effort.hint, known=row)

    if Task(row := played(row), task.deep_nodes).needs_search:
        row = played(row | solution_columns(solve_position(start, task.deep_nodes)))
    return grader.grade(row)


def _dealt(effort: Effort, source: str, number: int, order: DealOrder) -> Row:
    grader, hint = grader_from_json(order.calibration or effort.grader), effort.hint
    assert isinstance(grader, AimedGrader)
    row = {"source": source, "number": number}
    if not isinstance(order.target, str):
        board = grader.aiming.deal(order.seed, number, order.target)
        return row | {"board": board, "aim": order.target, "candidate": number}
    if grader.hint_fingerprint != effort.grader.hint_fingerprint:
        if grader.hint_fingerprint:
            raise InputError(
                f"deal {number:,} of {source} is lost, and only the folder's earlier hint could "
                f"deal it again. Restore its shards from a backup, or delete deals/{source}."
            )
        hint = play_hints
    row |= grader.deal_of(order.target, order.seed, number, order.turn, effort.nodes, hint)
    return row | effort.grader.forgets(grader)
