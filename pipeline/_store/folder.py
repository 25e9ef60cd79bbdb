"""A data folder that is held for writing. Every command that changes one goes through here."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from pipeline._messages import tell
from pipeline._store.atomic import LEFTOVERS
from pipeline._store.layout import Layout
from pipeline._store.lock import locked
from pipeline._store.manifest import Journal, Manifest
from pipeline._store.stage import settle, staging
from pipeline._store.store import Store


@dataclass(frozen=True)
class Folder:
    layout: Layout

    def store(self, *, check: bool = True) -> Store:
        return Store(self.layout.root, check=check)

    def read_manifest(self) -> Manifest | None:
        return Manifest.read(self.layout.manifest) if self.layout.manifest.exists() else None

    def read_journal(self) -> Journal | None:
        return Journal.read(self.layout.journal) if self.layout.journal.exists() else None

    def manifest_to_extend(self, journal: Journal) -> Manifest | None:
        return None if journal.regenerating else self.read_manifest()

    def publishing(self) -> AbstractContextManager[Layout]:
        return staging(self.layout)


@contextmanager
def holding(data: Path) -> Iterator[Folder]:
    """Lock the folder, and clear up after a run that was killed."""
    layout = Layout(data)
    layout.refuse_packs_as_root()
    data.mkdir(parents=True, exist_ok=True)
    with locked(layout):
        if layout.staging.manifest.exists():
            tell("Completing a release that was interrupted.")
        settle(layout)
        for folder in (layout.deals, layout.imports):
            for leftover in folder.rglob(LEFTOVERS):
                leftover.unlink()
        yield Folder(layout)
