"""The work done on one deal in a worker. It imports no table library, so workers start fast."""

from typing import Any, NamedTuple

from crescent_core import Position, solve
from crescent_core.hints import HINT_VERSION
from crescent_core.solver import SOLVER_VERSION
from pipeline._errors import CheckError
from pipeline._grading.columns import Row
from pipeline._grading.grader import Grader
from pipeline._grading.graders import NEWEST_GRADER
from pipeline._grading.measurements import solution_columns

VERSIONS = f"solver {SOLVER_VERSION}, hint {HINT_VERSION}, grader {NEWEST_GRADER}"


class Effort(NamedTuple):
    grader: Grader
    nodes: int
    versions: str = VERSIONS
    """Those of the process that sends the task. A cluster's worker may have others installed."""


def measure_board(effort: Effort, board: str) -> Row:
    _require_same_versions(effort)
    return effort.grader.measure(Position.start(board, effort.grader.redeals), effort.nodes)


def solve_board(effort: Effort, board: str) -> dict[str, Any]:
    _require_same_versions(effort)
    return dict(solution_columns(solve(board, redeals=effort.grader.redeals, nodes=effort.nodes)))


def _require_same_versions(effort: Effort) -> None:
    if effort.versions != VERSIONS:
        raise CheckError(
            f"a worker has {VERSIONS}, but this run has {effort.versions}. "
            "Install the same Crescent on every machine."
        )
