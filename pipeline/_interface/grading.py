"""Grading boards that are stored nowhere."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from crescent_core.errors import InputError, require_whole_number, shown
from crescent_core.hints import play_hints
from crescent_core.rules import MAX_REDEALS, Position
from crescent_core.solver import DEEP_NODES, DEFAULT_NODES, MAX_NODES
from pipeline._errors import reading_errors
from pipeline._grading.deals import COLUMNS, PLACE_COLUMNS, Row
from pipeline._grading.measurements import Hint
from pipeline._jobs.workers import Workers
from pipeline._messages import tell
from pipeline._site_hint.identity import fingerprint_of
from pipeline._store.guard import is_data_folder

from .catalog import existing_folder
from .kinds import AnyPath, Flag, Jobs, Nodes, Redeals, Text
from .settings import command

if TYPE_CHECKING:
    import polars as pl

    from pipeline._grading.grader import Grader


def grade(
    board: str,
    *,
    redeals: Redeals = None,
    nodes: int = DEFAULT_NODES,
    data: AnyPath | None = None,
) -> Row:
    """Solve, play and grade a board. The folder `data` lends its bands and its limit."""
    limit = None if redeals is None else require_whole_number("redeals", redeals, 0, MAX_REDEALS)
    require_whole_number("nodes", nodes, 1, MAX_NODES)
    with reading_errors():
        grader = grader_for(None if data is None else existing_folder(data), limit)
    return graded(Position.start(board).board, grader, nodes)


@command
def grade_many(
    boards: Iterable[str],
    *,
    jobs: Jobs = None,
    redeals: Redeals = None,
    nodes: Nodes = None,
    deep: Flag = False,
    data: AnyPath | None = None,
    hint_command: Text = None,
    verbose: bool = False,
) -> "pl.DataFrame":
    """`grade`'s row for each board, in order. A wrong board is refused before any is graded."""
    import polars as pl

    if isinstance(boards, str) or not isinstance(boards, Iterable):
        raise InputError(f"boards must be a list of boards, not {shown(boards)}")
    boards = list(boards)
    for index, board in enumerate(boards):
        try:
            Position.start(board)
        except InputError as error:
            raise type(error)(f"boards[{index}]: {error}") from None
    hint, workers = chosen_hint(hint_command), searchers(jobs, nodes, deep)
    grader = grader_for(None if data is None else existing_folder(data), redeals, hint)
    question = partial(graded, grader=grader, nodes=workers.nodes, hint=hint)
    rows = list(workers.map("Grading", question, boards, len(boards)))
    return pl.DataFrame(rows, _without_place(COLUMNS))


def graded(board: str, grader: "Grader", nodes: int, hint: Hint = play_hints) -> Row:
    return _without_place(vars(grader.grade_board(board, nodes, hint)))


def grader_for(data: Path | None, redeals: int | None, hint: Hint = play_hints) -> "Grader":
    """A difficulty needs no calibration. A level goes by the folder's bands, or the usual ones."""
    from pipeline._grading.grader import Grader

    if data is None or not is_data_folder(data):
        return Grader() if redeals is None else Grader(redeals=redeals)
    from pipeline._factory.calibrating import nearest_grader
    from pipeline._store.folder import open_log

    _, folder = open_log(data, may_be_empty=True)
    limit = folder.grader.redeals if redeals is None else redeals
    return nearest_grader(folder, limit, folder.grader.plain, fingerprint_of(hint))


def chosen_hint(hint_command: str | None, *, fingerprinted: bool = True) -> Hint:
    """Whatever touches a folder or a calibration needs the fingerprint."""
    if not hint_command:
        return play_hints
    from pipeline._site_hint.hint import SiteHint

    hint = SiteHint.of(hint_command)
    if not fingerprinted:
        return hint
    tell("Trying your hint on fixed deals, for its fingerprint.")
    return hint.fingerprinted()


def named_budget(nodes: int | None, deep: bool) -> int | None:
    """The solver's budget, if the user named one."""
    return nodes or (DEEP_NODES if deep else None)


def searchers(jobs: int | None, nodes: int | None, deep: bool, slow: bool = False) -> Workers:
    return Workers(jobs, nodes=named_budget(nodes, deep) or DEFAULT_NODES, slow=slow)


def _without_place(row: Row) -> Row:
    return {name: value for name, value in row.items() if name not in PLACE_COLUMNS}
