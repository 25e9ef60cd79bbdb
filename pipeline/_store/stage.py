"""How every release is put in place.

Its files are first written under the staging folder, the manifest last. Until that manifest
exists the release can be thrown away. From then on it will be completed, by this run or the next.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator

from pipeline._messages import printable
from pipeline._store.atomic import LEFTOVERS, copy_file, move, remove, write_bytes
from pipeline._store.json_files import JsonFile
from pipeline._store.kept_editions import damage_in_packs
from pipeline._store.layout import Layout
from pipeline._store.manifest import Manifest
from pipeline._store.packs import checksum
from pipeline._store.spare import Spare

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
