"""A data folder's life, as a Hypothesis state machine: commands, interruptions and damage.

After every step each row that was ever published is in its place, or in a kept edition, or lies
in a file that the machine itself destroyed, and then `verify` says so.
"""

import shutil
import signal
from pathlib import Path
from unittest.mock import patch

from hypothesis import strategies as st
from hypothesis.stateful import (
    initialize,
    invariant,
    precondition,
    rule,
)

from pipeline._grading.deals import Row
from pipeline._grading.levels import PACKS
from pipeline._jobs.stops import Stopped
from tests.factory.scratch_folder import (
    FIRST_BUILD,
    GRADERS,
    WRITES,
    ScratchFolder,
    does_not_apply,
    places_of,
    read_manifest,
    read_rows,
)

_VICTIMS = [
    "packs/*.parquet",
    "packs/manifest.json",
    "packs/attached/*",
    "packs",
    "deals/*/*.parquet",
    "deals/journal.json",
    "deals/spare/*",
    "deals/*-*",
    "deals",
    "imports/*",
]
_INDEX = st.integers(0, 7)


class FolderLife(ScratchFolder):
    def __init__(self) -> None:
        super().__init__()
        self.edition = 0
        self.published: dict[tuple[int, str], list[Row]] = {}
        """The rows of each pack of each edition, as last seen whole."""
        self.destroyed: set[tuple[int, str]] = set()
        self.withdrawn: set[str] | None = set()
        """None while an interruption leaves it open."""
        self.harmed: list[str] = []
        """What was damaged since the folder was last found sound."""

    @initialize(grader=GRADERS, spare=st.booleans())
    def start(self, grader: int, spare: bool) -> None:
        assert self.crescent(f"{FIRST_BUILD} --grader {grader}") == 0
        if not spare:  # as the first release left its folders
            shutil.rmtree(self.data / "deals" / "spare")

    @rule(lines=st.lists(WRITES, min_size=1, max_size=3), export=st.booleans())
    def write(self, lines: list[str], export: bool) -> None:
        for line in lines:
            status = self.crescent(line)
            assert status == 0 or self.harmed or does_not_apply(line, status)
            self.note_withdrawals(line, finished=status == 0)
            self.no_published_row_is_lost()
        if export:
            self.export()

    @rule(line=WRITES, step=st.integers(0, 24), kill=st.booleans())
    def interrupt(self, line: str, step: int, kill: bool) -> None:
        """Ctrl-C before some rename. For a kill, the folder goes back to how it stood just then."""
        steps, replace, frozen = iter(range(step)), Path.replace, self.scratch / "frozen"

        def replace_or_stop(source: Path, target: Path) -> Path:
            if not frozen.exists() and next(steps, None) is None:
                shutil.copytree(self.data, frozen)
                raise Stopped(signal.SIGINT)
            return replace(source, target)

        with patch.object(Path, "replace", replace_or_stop):
            status = self.crescent(line)
        if frozen.exists():
            self.counts["kills" if kill else "Ctrl-C"] += 1
            shutil.rmtree(self.data if kill else frozen)
            if kill:
                frozen.rename(self.data)
            if line.startswith("withdraw") or self.harmed:
                self.withdrawn = None
        self.note_withdrawals(line, finished=status == 0)

    @precondition(lambda self: not self.is_half_in_place())
    @rule(pattern=st.sampled_from(_VICTIMS), index=_INDEX, how=st.sampled_from("dtf"))
    def damage(self, pattern: str, index: int, how: str) -> None:
        """Delete a file or a folder, truncate a file, or flip a bit of a table."""
        if not (paths := sorted(self.data.glob(pattern))):
            return
        path = paths[index % len(paths)]
        if path.is_dir():
            shutil.rmtree(path)
        elif how == "d":
            path.unlink()
        else:
            content = bytearray(path.read_bytes())
            if how == "t" or path.suffix == ".json" or not content:
                del content[len(content) // 2 :]
            else:
                content[(index * 397 + len(self.harmed)) % len(content)] ^= 1
            path.write_bytes(content)
        self.counts["damaged files"] += 1
        self.harmed.append(pattern)
        for pack in PACKS:
            if (self.data / "packs" / f"{pack}.parquet").is_relative_to(path):
                self.destroyed.add((self.edition, pack))

    @precondition(lambda self: self.harmed)
    @rule()
    def repair(self) -> None:
        has_spare = any(self.data.glob("deals/spare/manifest*"))
        one_slip = len(self.harmed) == 1 and (has_spare or self.harmed[0] == "packs/*.parquet")
        status = self.crescent("verify --repair")
        assert status == 0 or not one_slip
        if status == 0:
            self.counts["repairs"] += 1
            self.harmed = []

    def export(self) -> None:
        out = self.scratch / "export.jsonl"
        if self.crescent(f"export --format jsonl --out {out}"):
            assert self.harmed
            return
        exported = self.exported()
        places = places_of(
            [row for pack in PACKS for row in read_rows(self.current(f"{pack}.parquet"))]
        )
        assert exported <= places
        if self.withdrawn is None:
            self.withdrawn = self.withdrawals()
        assert places - exported == {place for place in places if place[2] in self.withdrawn}

    @invariant()
    def no_published_row_is_lost(self) -> None:
        self.counts["checks"] += 1
        if manifest := read_manifest(self.current("manifest.json")):
            self.edition = manifest["edition"]
        is_mended = any(at[0] == self.edition for at in self.destroyed) and not self.crescent(
            "verify"
        )
        for (edition, pack), rows in self.published.items():
            kept = self.current(f"{pack}.parquet", f"editions/{edition}")
            now = read_rows(self.current(f"{pack}.parquet") if edition == self.edition else kept)
            if (edition, pack) not in self.destroyed:
                assert now[: len(rows)] == rows, f"{pack} of edition {edition} lost rows"
            elif edition == self.edition and is_mended:
                # A deal that was lost with its shard has been graded anew.
                assert places_of(now[: len(rows)]) == places_of(rows), f"{pack} came back otherwise"
                self.destroyed.remove((edition, pack))
        if not any(self.data.glob("packs/*.parquet")) and not any(self.data.glob("deals/spare")):
            self.forget_edition()
        for pack in PACKS:
            if (self.edition, pack) not in self.destroyed:
                self.published[self.edition, pack] = read_rows(self.current(f"{pack}.parquet"))

    def crescent(self, line: str) -> int:
        if "--regenerate" in line and not any(self.data.glob("packs/*.parquet")):
            states = [self.current("manifest.json"), *self.data.glob("deals/spare/manifest*")]
            if not any(map(read_manifest, states)):
                self.forget_edition()
        return super().crescent(line)

    def forget_edition(self) -> None:
        """Nothing is left to keep of this edition, so another may begin under its number."""
        self.published = {at: rows for at, rows in self.published.items() if at[0] != self.edition}
        self.destroyed -= {(self.edition, pack) for pack in PACKS}
        self.withdrawn = None

    def note_withdrawals(self, line: str, finished: bool) -> None:
        if not finished or self.withdrawn is None:
            return
        if line.startswith("withdraw"):
            named = read_rows(self.current("any.parquet"))[int(line.split()[1][-1]) - 1]["id"]
            self.withdrawn = (
                self.withdrawn - {named} if "undo" in line else self.withdrawn | {named}
            )
        elif "--regenerate" in line and self.harmed:  # They may be among what was destroyed.
            self.withdrawn = None
