"""Where each file of a data folder lies."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from crescent_core.errors import InputError

SOURCE_NAME = r"^(seed|night|import)-[0-9a-f-]+$"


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
    def deals(self) -> Path:
        return self.root / "deals"

    @property
    def journal(self) -> Path:
        return self.deals / "journal.json"

    @property
    def imports(self) -> Path:
        return self.root / "imports"

    @property
    def lock(self) -> Path:
        return self.root / ".lock"

    @property
    def staging(self) -> "Layout":
        """The files of the next release, each at the place that it will take."""
        return Layout(self.root / ".staging")

    @property
    def editions(self) -> Path:
        return self.root / "editions"

    def refuse_packs_as_root(self) -> None:
        """`--data data/packs` is an easy slip, and a build would nest a new folder in the packs."""
        root = self.root.resolve()
        if root == Layout(root.parent).packs and Layout(root.parent).manifest.is_file():
            above = os.path.relpath(root.parent)
            raise InputError(f"{self.root} is the packs of a data folder: give --data {above}")

    def pack(self, pack: str) -> Path:
        return self.packs / f"{pack}.parquet"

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
