"""Where each file of a data folder lies."""

import re
from pathlib import Path

SOURCE_NAME = r"^(seed|night|daily|import|aim|easy|medium|hard)-[0-9a-f-]+$"
# What the lock's file says while its holder has work that finishes no unfinished run.
OTHER_WORK = b"other work\n"


def pack_file(pack: str) -> str:
    return f"{pack}.parquet"


class Layout:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.packs = root / "packs"
        self.manifest = self.packs / "manifest.json"
        self.attached = self.packs / "attached"
        self.deals = root / "deals"
        self.journal = self.deals / "journal.json"
        self.drift = self.deals / "drift.json"
        self.spare = self.deals / "spare"
        """A second copy of the last state that was published here."""
        self.imports = root / "imports"
        self.calibrations = root / "calibration"
        self.editions = root / "editions"
        self.set_aside = root / "set-aside"
        """Files that a repair replaced, and that may hold rows which are nowhere else."""
        self.replays = root / ".replays.sqlite"
        """What an unfinished `regrade` has played so far."""
        self.lock = root / ".lock"

    @property
    def staging(self) -> "Layout":
        """The files of the next state, each at the place that it will take."""
        return Layout(self.root / ".staging")

    @property
    def regeneration(self) -> "Layout":
        """The folder that `build --regenerate` makes beside this one, to take its place."""
        return Layout(self.root / ".regeneration")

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
