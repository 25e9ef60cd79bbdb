"""The one writer of a data folder. Every command that changes one goes through here.

A new state's files are first written under the staging folder, the manifest last. Until that
manifest exists they can be thrown away. From then on this run or the next puts them in place.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import polars as pl
from pydantic import AfterValidator, JsonValue

from crescent_core.errors import InputError
from pipeline._messages import printable, tell
from pipeline._store.atomic import LEFTOVERS, checksum, copy_file, move, remove, write_bytes
from pipeline._store.history import Spare, manifest_faults
from pipeline._store.json_files import DamagedFileError, JsonFile
from pipeline._store.layout import Layout
from pipeline._store.lock import locked
from pipeline._store.manifest import Attachment, AttachmentKind, Journal, Manifest
from pipeline._store.store import Store, refuse_damage
from pipeline._store.tables import damage_in_packs, write_attachment

_REMOVALS = "removals.json"


def _require_within(name: str) -> str:
    if {"", ".", ".."} & set(name.split("/")):
        raise ValueError(f"{name!r} is not within the folder")
    return name


class _Removals(JsonFile):
    paths: list[Annotated[str, AfterValidator(_require_within)]]


class Stage:
    """`layout` is where a release's new files are written. All others stay as they are."""

    def __init__(self, folder: Layout) -> None:
        self.layout = folder.staging
        self._folder = folder
        self._removals: list[Path] = []

    def remove(self, *paths: Path) -> None:
        """These go from the folder before the new files come."""
        self._removals += filter(Path.exists, paths)

    def keep_edition(self, edition: int) -> int:
        """Keep all that `packs` now holds, and return the number under which it is kept."""
        number = max(edition, self._folder.next_edition())
        for path in self._folder.packs.rglob("*"):
            if path.is_file() and not path.match(LEFTOVERS):
                copy_file(path, self.layout.edition(number) / path.relative_to(self._folder.packs))
        if damage := damage_in_packs(self._folder.packs):
            lines = "".join(f"{printable(fault)}\n" for fault in damage)
            write_bytes(self.layout.edition_damage(number), lines.encode())
        return number

    def commit(self, manifest: Manifest) -> None:
        if self.layout.journal.exists() or self._folder.journal.exists():
            self._write_spare(manifest)
        if self._removals:
            paths = [path.relative_to(self._folder.root).as_posix() for path in self._removals]
            _Removals(paths=paths).write(self.layout.root / _REMOVALS)
        manifest.write(self.layout.manifest)

    def _write_spare(self, manifest: Manifest) -> None:
        old, new = Spare(self._folder), Spare(self.layout)
        self.remove(*set(self._folder.spare.glob("*.copy")) - set(map(old.path, manifest.files)))
        for file, entry in manifest.files.items():
            if not old.holds(file, entry.sha256):
                staged = self.layout.packs / file
                source = staged if staged.exists() else self._folder.packs / file
                # A repair may leave some file damaged, and that must not reach the spare.
                if source.exists() and checksum(source) == entry.sha256:
                    copy_file(source, new.path(file))
        manifest.write(new.manifest_path)


@contextmanager
def staging(layout: Layout) -> Iterator[Stage]:
    """Unless the block commits, it changes nothing."""
    try:
        yield Stage(layout)
    finally:
        settle(layout)


def settle(layout: Layout) -> None:
    """Complete a committed release, and throw away one that is not."""
    staged = layout.staging
    if staged.manifest.exists():
        if (removals := staged.root / _REMOVALS).exists():
            for name in _Removals.read(removals).paths:
                remove(layout.root / name)
            removals.unlink()
        files = [path for path in staged.root.rglob("*") if path.is_file()]
        for path in sorted(files, key=lambda path: (path == staged.manifest, path)):
            target = layout.root / path.relative_to(staged.root)
            target.parent.mkdir(parents=True, exist_ok=True)
            move(path, target)
    if staged.root.exists():
        remove(staged.root)


@dataclass(frozen=True)
class Publisher:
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
def holding(data: Path, *, create: bool = False) -> Iterator[Publisher]:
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
        folder = Publisher(layout)
        _drop_regeneration_in_place(folder)
        yield folder


def _drop_regeneration_in_place(folder: Publisher) -> None:
    """The first release regenerated among the folder's own shards. It published none of these."""
    with suppress(DamagedFileError):
        if (journal := folder.read_journal()) and journal.regenerating:
            tell("Dropping a regeneration that an earlier Crescent began. The packs stay.")
            folder.discard_shards()
