"""A data folder that is held for writing. Every command that changes one goes through here."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from pydantic import JsonValue

from crescent_core.errors import InputError
from pipeline._messages import tell
from pipeline._store.atomic import LEFTOVERS, copy_file, remove
from pipeline._store.attachments import write_attachment
from pipeline._store.file_faults import manifest_faults
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout
from pipeline._store.lock import locked
from pipeline._store.manifest import Attachment, AttachmentKind, Journal, Manifest
from pipeline._store.packs import checksum
from pipeline._store.stage import Stage, settle, staging
from pipeline._store.store import Store, refuse_damage


@dataclass(frozen=True)
class Folder:
    layout: Layout

    def store(self, *, check: bool = True) -> Store:
        return Store(self.layout.root, check=check)

    def read_manifest(self) -> Manifest | None:
        return Manifest.read(self.layout.manifest) if self.layout.manifest.exists() else None

    def read_journal(self) -> Journal | None:
        return Journal.read(self.layout.journal) if self.layout.journal.exists() else None

    def accounted_store(self) -> Store:
        """The release to build on. Its files may be damaged, but none holds unexplained rows."""
        store = self.store(check=False)
        refuse_damage(manifest_faults(store))
        return store

    def publishing(self) -> AbstractContextManager[Stage]:
        return staging(self.layout)

    def attach(
        self,
        kind: AttachmentKind,
        rows: pl.DataFrame,
        name: str = "",
        notes: dict[str, JsonValue] | None = None,
    ) -> None:
        """Publish a table beside the packs, in the place of any of the same kind and name."""
        with self._changing_attachments() as (stage, manifest, attachments):
            new = write_attachment(stage.layout, manifest, kind, name, notes or {}, rows)
            attachments[kind, name] = new

    def detach(self, kind: AttachmentKind, name: str = "") -> None:
        with self._changing_attachments() as (stage, _, attachments):
            if old := attachments.pop((kind, name), None):
                stage.remove(self.layout.packs / old.file)

    def set_aside(self, path: Path) -> Path:
        """Keep a copy of a file that a repair is about to replace."""
        kept = self.layout.set_aside / f"{checksum(path)[:8]}-{path.name}"
        copy_file(path, kept)
        return kept

    def discard_shards(self) -> None:
        for path in (*self.layout.shard_folders(), self.layout.journal):
            remove(path)

    @contextmanager
    def _changing_attachments(
        self,
    ) -> Iterator[tuple[Stage, Manifest, dict[tuple[str, str], Attachment]]]:
        store = self.accounted_store()
        refuse_damage(store.pack_faults())
        manifest = store.manifest
        attachments: dict[tuple[str, str], Attachment] = {
            (each.kind, each.name): each for each in manifest.attachments
        }
        with self.publishing() as stage:
            yield stage, manifest, attachments
            if (changed := tuple(attachments.values())) != manifest.attachments:
                stage.commit(manifest.model_copy(update={"attachments": changed}))


@contextmanager
def holding(data: Path, *, create: bool = False) -> Iterator[Folder]:
    """Lock the folder, and clear up after a run that was killed."""
    layout = Layout(data)
    layout.refuse_packs_as_root()
    if not create and not data.is_dir():
        raise InputError(f"there is no folder {data}. Make packs with `crescent build`.")
    data.mkdir(parents=True, exist_ok=True)
    for place in layout.places:
        if place.is_symlink() and not place.exists():
            raise InputError(f"{place} links to {place.readlink()}, which is not there")
    with locked(layout):
        if layout.staging.manifest.exists():
            tell("Completing a release that was interrupted.")
        settle(layout)
        for place in layout.places:
            for leftover in place.rglob(LEFTOVERS):
                leftover.unlink()
        folder = Folder(layout)
        _drop_regeneration_in_place(folder)
        yield folder


def _drop_regeneration_in_place(folder: Folder) -> None:
    """The first release regenerated among the folder's own shards. It published none of these."""
    with suppress(DamagedFileError):
        if (journal := folder.read_journal()) and journal.regenerating:
            tell("Dropping a regeneration that an earlier Crescent began. The packs stay.")
            folder.discard_shards()
