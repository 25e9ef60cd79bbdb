"""A data folder that one run holds for writing."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from crescent_core.errors import InputError
from pipeline._jobs.workers import Workers
from pipeline._messages import tell
from pipeline._store.atomic import LEFTOVERS
from pipeline._store.layout import Layout
from pipeline._store.manifest import Journal, Manifest
from pipeline._store.stage import settle


@dataclass(frozen=True)
class Folder:
    layout: Layout
    workers: Workers
    deadline: float | None
    """The `time.monotonic()` at which grading has to stop."""

    def read_manifest(self) -> Manifest | None:
        return Manifest.read(self.layout.manifest) if self.layout.manifest.exists() else None

    def read_journal(self) -> Journal | None:
        return Journal.read(self.layout.journal) if self.layout.journal.exists() else None

    def manifest_to_extend(self, journal: Journal) -> Manifest | None:
        return None if journal.regenerating else self.read_manifest()


@contextmanager
def holding(data: Path, workers: Workers, deadline: float | None = None) -> Iterator[Folder]:
    """Lock the folder, and clear up after a run that was killed."""
    workers.require_reachable()
    layout = Layout(data)
    layout.refuse_packs_as_root()
    data.mkdir(parents=True, exist_ok=True)
    # The operating system holds this lock, so it ends with the process, however that ends.
    lock = FileLock(layout.lock, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"another run is writing to {data} and holds its lock. "
            "Wait for it to end, or choose another --data."
        ) from None
    try:
        if layout.staging.manifest.exists():
            tell("Completing a release that was interrupted.")
        settle(layout)
        for folder in (layout.deals, layout.imports):
            for leftover in folder.rglob(LEFTOVERS):
                leftover.unlink()
        yield Folder(layout, workers, deadline)
    finally:
        lock.release()
