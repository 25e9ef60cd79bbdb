"""Where each file of a data folder lies."""

from pathlib import Path

from pipeline._grading.levels import PACKS


class Layout:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.packs = root / "packs"
        self.log = self.packs / "log"
        self.manifest = self.packs / "manifest.json"
        self.derived = [*map(self.pack, PACKS), self.manifest]
        self.spare = root / "spare"
        """A second copy of the log. It lies outside `packs`, and so notices an older `packs`."""
        self.editions = root / "editions"
        self.work = root / "work"
        """What unfinished runs have done so far. Deleting it loses only time."""
        self.unfinished = self.work / "unfinished.json"
        self.lock = root / ".lock"

    def pack(self, pack: str) -> Path:
        return self.packs / f"{pack}.parquet"

    def graded(self, job: str) -> Path:
        """The deals that an unfinished job has graded, one a line."""
        return self.work / f"{job}.jsonl"

    def kept_editions(self) -> dict[int, Path]:
        folders = self.editions.glob("*/")
        return {int(folder.name): folder for folder in folders if folder.name.isdecimal()}
