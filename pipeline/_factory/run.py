"""A held data folder, with the workers and the time that one command has for it."""

import errno
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from crescent_core.errors import InputError
from crescent_core.hints import play_hints
from pipeline._errors import CheckError, HintError
from pipeline._grading.columns import Row
from pipeline._grading.measurements import Hint, warm_up
from pipeline._jobs.workers import Workers
from pipeline._site_hint.identity import fingerprint_of
from pipeline._store.manifest import Settings
from pipeline._store.publisher import Publisher, holding

from .tasks import Effort, Task, complete

Rows = Generator[Row, None, None]
Purpose = Literal["add", "regrade", "regenerate"]
Repair = Callable[["Run", Purpose], None]
"""Mends what that work needs. It is handed in, since repairs use the factory in their turn."""

_GO_ON = "Finished work is kept: run the same command again to continue."
_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}


@dataclass(frozen=True)
class Run(Publisher):
    workers: Workers
    repair: Repair
    deadline: float | None
    """The `time.monotonic()` at which grading has to stop."""
    hint: Hint = play_hints

    def complete(self, settings: Settings, tasks: Iterable[Task]) -> closing[Rows]:
        """The graded row of each task, in order. Leaving the block stops the workers."""
        effort = Effort(settings.calibration, settings.nodes, self._hint_for(settings))
        return closing(self.workers.map(partial(complete, effort), tasks, warm_up, effort.nodes))

    def _hint_for(self, settings: Settings) -> Hint:
        """They differ only while `regrade` mends the edition that it is about to replace."""
        if settings.hint_fingerprint == fingerprint_of(self.hint):
            return self.hint
        if settings.hint_fingerprint is None:
            return play_hints
        raise InputError(
            f"{self.layout.deals} lacks deals that only the folder's earlier hint can grade again. "
            "First run `crescent verify --repair` with that --hint-command, or delete that folder."
        )


@contextmanager
def running(
    data: Path,
    workers: Workers,
    repair: Repair,
    deadline: float | None = None,
    hint: Hint = play_hints,
    create: bool = True,
) -> Iterator[Run]:
    """Hold the folder. Whatever stops the run, its error says how to go on."""
    try:
        workers.require_reachable()
        with holding(data, create=create) as folder:
            yield Run(folder.layout, workers, repair, deadline, hint)
    except KeyboardInterrupt as stop:
        stop.add_note(f"Stopped. {_GO_ON}")
        raise
    except HintError as error:
        raise HintError(f"{error}\n{_GO_ON}") from None
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        place = f"{error.filename}: " if error.filename else ""
        raise CheckError(f"{place}{error.strerror}. Make room on the disk. {_GO_ON}") from None
