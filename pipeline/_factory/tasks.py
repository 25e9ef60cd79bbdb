"""The work done on one deal in a worker. It imports no table library, so workers start fast."""

from typing import NamedTuple

from crescent_core.hints import HINT_VERSION, play_hints
from crescent_core.rules import Position
from crescent_core.solver import SOLVER_VERSION, solve_position
from pipeline._errors import CheckError
from pipeline._grading.calibration import NEWEST_GRADER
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


class Task(NamedTuple):
    """What is known of a deal, its board at least, and how far to search it if it is unknown."""

    row: Row
    deep_nodes: int = 0

    @property
    def needs_search(self) -> bool:
        return bool(self.row.get("verdict") == "unknown" and self.row["nodes"] < self.deep_nodes)

    def needs_games(self, grader: Grader) -> bool:
        return "verdict" not in self.row or grader.lacks_games(self.row)


def complete(effort: Effort, task: Task) -> Row:
    """Solve and play whatever the row lacks, and grade it. What it holds stands."""
    _require_same_versions(effort)
    start = Position.start(task.row["board"], effort.grader.redeals)
    task = _played(effort, task, start)
    if task.needs_search:
        answer = solution_columns(solve_position(start, task.deep_nodes))
        task = _played(effort, Task(task.row | answer), start)
    return effort.grader.grade(task.row)


def _played(effort: Effort, task: Task, start: Position) -> Task:
    if not task.needs_games(effort.grader):
        return task
    row = effort.grader.measure(start, effort.nodes, hint=effort.hint, known=task.row)
    return task._replace(row=row)


def _require_same_versions(effort: Effort) -> None:
    if effort.versions != VERSIONS:
        raise CheckError(
            f"a worker has {VERSIONS}, but this run has {effort.versions}. "
            "Install the same Crescent on every machine."
        )
