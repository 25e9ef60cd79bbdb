"""What the commands that write a data folder share: their options, the lock and stopping."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from crescent_core.errors import InputError
from crescent_core.hints import play_hints
from crescent_core.rules import DEFAULT_REDEALS, MAX_REDEALS
from pipeline._errors import CheckError, HintError
from pipeline._jobs.stops import Stopped, stop_on_signals
from pipeline._messages import tell

from .failures import SIGNALLED
from .options import node_budget

if TYPE_CHECKING:
    from pipeline._factory.run import Run
    from pipeline._grading.measurements import Hint

FolderRedeals = Annotated[
    int | None,
    typer.Option(
        min=0,
        max=MAX_REDEALS,
        help="Redeals that a game allows.",
        show_default=f"the folder's own, or {DEFAULT_REDEALS}",
    ),
]
FolderGrader = Annotated[
    int | None,
    typer.Option(
        min=1,
        help="The grader's version; 1 gives the first release's grades and packing.",
        show_default="the folder's own, or the newest",
    ),
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Work on this Dask scheduler's workers, not on --jobs."),
]

_GO_ON = "Finished work is kept: run the same command again to continue."
_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}


def named_budget(nodes: int | None, deep: bool) -> int | None:
    """The budget if the user named one. Otherwise the folder's own applies."""
    return node_budget(nodes, deep) if nodes or deep else None


@contextmanager
def working_in(
    data: Path,
    jobs: int | None,
    scheduler: str | None = None,
    deadline: float | None = None,
    *,
    hint: "Hint" = play_hints,
) -> Iterator["Run"]:
    """Hold the folder. On a signal or a full disk, stop at once and say how to go on."""
    try:
        with stop_on_signals():
            from pipeline._factory.run import running
            from pipeline._jobs.workers import Workers
            from pipeline._recovery.repairs import repair

            with running(data, Workers(jobs, scheduler), repair, deadline, hint) as run:
                yield run
    except Stopped as stop:
        tell(f"Stopped. {_GO_ON}")
        raise typer.Exit(SIGNALLED + stop.signal_number) from None
    except HintError as error:
        raise HintError(f"{error}\n{_GO_ON}") from None
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        place = f"{error.filename}: " if error.filename else ""
        raise CheckError(f"{place}{error.strerror}. Make room on the disk. {_GO_ON}") from None


def existing(data: Path) -> Path:
    """Taking the lock would make the folder, and a mistyped name should leave nothing behind."""
    if not data.is_dir():
        raise InputError(f"there is no folder {data}. Make packs with `crescent build`.")
    return data
