"""A second copy of the latest release, kept among the shards.

Shards do not say what was published when, and hold no attachment. The copy does, so most repairs
are a plain copy back. Its tables do not end in `.parquet`, lest they be taken for shards.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout
from pipeline._store.manifest import Manifest
from pipeline._store.open_file import CHECKING_THREADS
from pipeline._store.packs import checksum


@dataclass(frozen=True)
class Spare:
    layout: Layout

    @property
    def manifest_path(self) -> Path:
        return self.layout.spare / "manifest.json"

    def path(self, file: str) -> Path:
        return self.layout.spare / Path(file).with_suffix(".copy").name

    def read_manifest(self) -> Manifest | None:
        """None if it is missing or damaged: nothing depends on the spare."""
        try:
            return Manifest.read(self.manifest_path)
        except (FileNotFoundError, NotADirectoryError, DamagedFileError):
            return None

    def holds(self, file: str, sha256: str) -> bool:
        try:
            return checksum(self.path(file)) == sha256
        except FileNotFoundError:
            return False

    def faults(self) -> Iterator[str]:
        manifest = self.read_manifest()
        if manifest is None:
            if self.manifest_path.exists():
                yield f"{self.manifest_path}, a spare copy, is damaged"
            return
        sums = {file: entry.sha256 for file, entry in manifest.files.items()}
        with ThreadPoolExecutor(CHECKING_THREADS) as threads:
            sound = list(threads.map(self.holds, sums, sums.values()))
        for file, is_sound in zip(sums, sound, strict=True):
            if not is_sound:
                yield f"{self.path(file)}, a spare copy, is missing or damaged"


def follows(manifest: Manifest, spare: Manifest) -> bool:
    """Whether the manifest holds all that the spare does. The first release kept no spare."""
    if manifest.edition != spare.edition:
        return manifest.edition > spare.edition
    return (
        manifest.settings == spare.settings
        and manifest.releases[: len(spare.releases)] == spare.releases
        and manifest.attachments == spare.attachments
    )
