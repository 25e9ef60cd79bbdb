"""A held data folder, with the workers and the time that one command has for it."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from crescent_core.hints import play_hints
from pipeline._factory.tasks import Effort, Task, complete
from pipeline._grading.columns import Row
from pipeline._grading.measurements import Hint, warm_up
from pipeline._jobs.workers import Workers
from pipeline._store.folder import Folder, holding
from pipeline._store.manifest import Settings

Rows = Generator[Row, None, None]


@dataclass(frozen=True)
class Run(Folder):
    workers: Workers
    deadline: float | None
    """The `time.monotonic()` at which grading has to stop."""
    hint: Hint = play_hints

    def complete(self, settings: Settings, tasks: Iterable[Task]) -> closing[Rows]:
        """The graded row of each task, in order. Leaving the block stops the workers."""
        effort = Effort(settings.calibration, settings.nodes, self.hint)
        return closing(self.workers.map(partial(complete, effort), tasks, warm_up))


@contextmanager
def running(
    data: Path, workers: Workers, deadline: float | None = None, hint: Hint = play_hints
) -> Iterator[Run]:
    workers.require_reachable()
    with holding(data, create=True) as folder:
        yield Run(folder.layout, workers, deadline, hint)
