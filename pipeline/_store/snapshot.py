"""The manifest and the tables of one release, taken without a lock while others may publish."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from crescent_core.errors import InputError
from pipeline._store.json_files import FORMAT_VERSION, DamagedFileError
from pipeline._store.layout import Layout
from pipeline._store.manifest import Attachment, Manifest, Settings
from pipeline._store.open_file import OpenFile
from pipeline._store.schemas import Schema


class _Head(NamedTuple):
    """The latest committed manifest. It is `staged` until the last of its files is in place."""

    staged: bool
    text: bytes
    written: int


class Snapshot:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        while True:
            self._head = _read_head(layout)
            self.manifest = Manifest.parse(self._head.text, layout.manifest)
            staged = layout.staging.packs if self.staged else None
            self.files = open_files(layout.packs, self.manifest, staged)
            # No file is replaced before a new manifest is committed.
            if self.is_current():
                return

    @property
    def staged(self) -> bool:
        return self._head.staged

    @property
    def half_in_place(self) -> str:
        return f"{self._layout.staging.root} holds a release that is only half in place"

    def is_current(self) -> bool:
        return _read_head(self._layout) == self._head

    def is_current_edition(self) -> bool:
        """Within an edition, shards are only added to."""
        head = _read_head(self._layout)
        if head == self._head:
            return True
        latest = Manifest.parse(head.text, self._layout.manifest)
        return not self.staged and latest.edition == self.manifest.edition


def open_files(packs: Path, manifest: Manifest, staged: Path | None = None) -> dict[str, OpenFile]:
    return {
        name: OpenFile(
            packs / name,
            attachment_schema(entry, manifest)
            if isinstance(entry, Attachment)
            else manifest.pack_schema,
            staged / name if staged else None,
        )
        for name, entry in manifest.files.items()
    }


def attachment_schema(attachment: Attachment, settings: Settings) -> Schema:
    return Schema(FORMAT_VERSION, settings.shard_schema.columns if attachment.holds_deals else None)


def lost_manifest(path: Path) -> DamagedFileError:
    return DamagedFileError(
        f"{path} is missing, so the deals that were published there cannot be accounted for. "
        "Restore it, or rebuild it with `crescent verify --repair`."
    )


def _read_head(layout: Layout) -> _Head:
    for staged, path in ((True, layout.staging.manifest), (False, layout.manifest)):
        with suppress(FileNotFoundError, NotADirectoryError), path.open("rb") as file:
            return _Head(staged, file.read(), os.fstat(file.fileno()).st_mtime_ns)
    layout.refuse_packs_as_root()
    if layout.published_files() or layout.spare.exists():
        raise lost_manifest(layout.manifest)
    if layout.journal.exists():
        raise InputError(
            f"{layout.root} holds no packs yet: its first run is unfinished. "
            "Run that command again."
        )
    raise InputError(f"{layout.root} holds no packs. Make them with `crescent build`.")
