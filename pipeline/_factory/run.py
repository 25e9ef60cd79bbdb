"""A held data folder, with the workers and the time that one command has for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pipeline._jobs.workers import Workers
from pipeline._store.folder import Folder, holding


@dataclass(frozen=True)
class Run(Folder):
    workers: Workers
    deadline: float | None
    """The `time.monotonic()` at which grading has to stop."""


@contextmanager
def running(data: Path, workers: Workers, deadline: float | None = None) -> Iterator[Run]:
    workers.require_reachable()
    with holding(data) as folder:
        yield Run(folder.layout, workers, deadline)
