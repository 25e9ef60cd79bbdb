"""Where each file of a data folder lies."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from crescent_core.errors import InputError

SOURCE_NAME = r"^(seed|night|daily|import|aim|easy|medium|hard)-[0-9a-f-]+$"
# What the lock's file says while its holder has work that finishes no unfinished run.
OTHER_WORK = b"other work\n"


def pack_file(pack: str) -> str:
    return f"{pack}.parquet"


@dataclass(frozen=True)
class Layout:
    root: Path

    @property
    def packs(self) -> Path:
        return self.root / "packs"

    @property
    def manifest(self) -> Path:
        return self.packs / "manifest.json"

    @property
    def attached(self) -> Path:
        return self.packs / "attached"

    @property
    def deals(self) -> Path:
        return self.root / "deals"

    @property
    def journal(self) -> Path:
        return self.deals / "journal.json"

    @property
    def spare(self) -> Path:
        """A second copy of the last state that was published here."""
        return self.deals / "spare"

    @property
    def drift(self) -> Path:
        return self.deals / "drift.json"

    @property
    def imports(self) -> Path:
        return self.root / "imports"

    @property
    def calibrations(self) -> Path:
        return self.root / "calibration"

    @property
    def lock(self) -> Path:
        return self.root / ".lock"

    @property
    def staging(self) -> "Layout":
        """The files of the next state, each at the place that it will take."""
        return Layout(self.root / ".staging")

    @property
    def regeneration(self) -> "Layout":
        """The folder that `build --regenerate` makes beside this one, to take its place."""
        return Layout(self.root / ".regeneration")

    @property
    def replays(self) -> Path:
        """What an unfinished `regrade` has played so far."""
        return self.root / ".replays.sqlite"

    @property
    def set_aside(self) -> Path:
        """Files that a repair replaced, and that may hold rows which are nowhere else."""
        return self.root / "set-aside"

    @property
    def editions(self) -> Path:
        return self.root / "editions"

    @property
    def places(self) -> tuple[Path, ...]:
        """All that the store writes."""
        folders = (self.packs, self.deals, self.imports, self.editions, self.set_aside)
        return (*folders, self.staging.root, self.regeneration.root, self.replays, self.lock)

    def published_files(self) -> list[Path]:
        """The tables that lie in `packs`, whether a manifest lists them or not."""
        return sorted([*self.packs.glob("*.parquet"), *self.attached.glob("*.parquet")])

    def has_published(self) -> bool:
        """Whether anything is left of a state, even if not enough to open it."""
        return self.manifest.exists() or bool(self.published_files()) or self.spare.exists()

    def refuse_packs_as_root(self) -> None:
        """`--data data/packs` is an easy slip, and a build would nest a new folder in the packs."""
        root = self.root.resolve()
        if root == Layout(root.parent).packs and Layout(root.parent).manifest.is_file():
            above = os.path.relpath(root.parent)
            raise InputError(f"{self.root} is the packs of a data folder: give --data {above}")

    def pack(self, pack: str) -> Path:
        return self.packs / pack_file(pack)

    def spare_manifest(self, state: str) -> Path:
        return self.spare / f"manifest-{state}.json"

    def spare_manifests(self) -> list[Path]:
        return sorted(self.spare.glob("manifest*.json"))

    def spare_copy(self, file: str, sha256: str) -> Path:
        """It does not end in `.parquet`, lest it be taken for a shard."""
        return self.spare / f"{Path(file).stem}-{sha256[:16]}.copy"

    def shards(self, source: str) -> Path:
        return self.deals / source

    def shard_folders(self) -> list[Path]:
        """The folder of every source, released or not, and nothing else that a user put there."""
        return sorted(path for path in self.deals.glob("*/") if re.match(SOURCE_NAME, path.name))

    def imported_boards(self, source: str) -> Path:
        return self.imports / f"{source}.json"

    def edition(self, number: int) -> Path:
        """The packs of an edition that a later one has replaced."""
        return self.editions / str(number)

    def edition_damage(self, number: int) -> Path:
        """It exists if that edition is known to be damaged, and `verify` need not say so again."""
        return self.editions / f"{number}.damaged"

    def kept_editions(self) -> list[int]:
        names = (path.name for path in self.editions.glob("*"))
        return sorted(int(name) for name in names if re.fullmatch("[1-9][0-9]*", name))

    def next_edition(self) -> int:
        """The first number above those of all kept editions."""
        return 1 + max(self.kept_editions(), default=0)
