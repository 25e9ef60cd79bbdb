"""Two data folders and their backups, copied over each other whole and in part.

No command that exits 0 may drop or move a published deal or bring back a withdrawn one, unless it
was asked to there or in the folder that the packs came from. The machine keeps its own record of
who asked for what, and never reads a manifest's history.
"""

import itertools
import shutil
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from unittest.mock import patch

import hypothesis
from hypothesis import strategies as st
from hypothesis.stateful import initialize, rule

from pipeline._grading.levels import PACKS
from tests.factory.scratch_folder import (
    FIRST_BUILD,
    GRADERS,
    WRITES,
    ScratchFolder,
    does_not_apply,
    read_manifest,
    read_rows,
)

_FOLDER = st.sampled_from(["live", "clone"])
_WHOLE = ["*", "packs"]
_PARTS = [
    "packs/[eh]*.parquet",
    "packs/*.parquet",
    "packs/manifest.json",
    "packs/attached",
    "deals",
    "deals/journal.json",
    ".staging",
]


@dataclass
class State:
    places: frozenset = frozenset()
    """The edition, pack, position and id of each published deal."""
    withdrawn: frozenset = frozenset()
    given_up: frozenset = frozenset()
    """The places that a new edition was asked to replace."""
    asked: Counter = field(default_factory=Counter)
    """How often each deal was withdrawn or brought back on request."""
    earlier: frozenset = frozenset()
    """The manifests that led to it."""

    def exported(self):
        return {place[1:] for place in self.places if place[3] not in self.withdrawn}


@dataclass
class Folder:
    path: Path
    manifest: bytes | None = None
    """The last that a command published or took here. None while the folder cannot know."""
    slips: list = field(default_factory=list)
    """What was done to it since it was last found sound."""


class CopiedLife(ScratchFolder):
    def __init__(self):
        super().__init__()
        self.folders = {name: Folder(self.scratch / name) for name in ("live", "clone")}
        self.backups, self.states = [], {}

    @initialize(grader=GRADERS, shards=st.booleans())
    def start(self, grader, shards):
        live, clone = self.folders.values()
        self.run(live, f"{FIRST_BUILD} --grader {grader}")
        self.back_up(live)
        part = "" if shards else "packs"
        shutil.copytree(live.path / part, clone.path / part)
        clone.manifest = live.manifest if shards else None

    @rule(
        writes=st.lists(st.tuples(_FOLDER, WRITES, st.integers(0, 7)), min_size=1, max_size=3),
        name=_FOLDER,
        index=st.none() | st.integers(0, 7),
        pattern=st.sampled_from(_WHOLE) | st.sampled_from(_PARTS),
        then=st.none() | WRITES,
        repairs=st.integers(0, 3),
    )
    def work_and_copy(self, writes, name, index, pattern, then, repairs):
        """One rule, since Hypothesis leaves some of several out of each life."""
        for write in writes:
            self.write(*write)
        self.copy(name, index, pattern)
        if then:
            self.write(name, then)
        if repairs:
            self.repair(self.folders[name], go_on=repairs > 1)

    def write(self, name, line, step=None):
        """A backup is taken before the command, and another at this step of its release."""
        folder, steps, replace = self.folders[name], itertools.count(), Path.replace

        def back_up_and_replace(source, target):
            if self.is_half_in_place() and next(steps) == step:
                self.counts["backups during a release"] += 1
                self.back_up(folder)
            return replace(source, target)

        self.back_up(folder)
        with patch.object(Path, "replace", back_up_and_replace):
            status = self.run(folder, line)
        assert status == 0 or folder.slips or does_not_apply(line, status)

    def copy(self, name, index, pattern):
        """From a backup, or else from the other folder."""
        folder = self.folders[name]
        source = next(each for each in self.folders.values() if each is not folder)
        if index is not None:
            source = self.backups[-1 - index % len(self.backups)]
        hypothesis.note(f"copy {pattern} from {source.path.name} to {name}")
        for path in source.path.glob(pattern):
            target = folder.path / path.relative_to(source.path)
            target.parent.mkdir(exist_ok=True)
            if path.is_dir():
                shutil.copytree(path, target, dirs_exist_ok=True)
            else:
                shutil.copy(path, target)
        self.counts["whole copies" if pattern in _WHOLE else "partial copies"] += 1
        is_plain = pattern in _WHOLE and not folder.slips and not source.slips
        folder.slips.append(pattern)
        copied = _manifest_in(source.path)
        status = self.run(folder, f"export --format jsonl --out {self.scratch / 'export.jsonl'}")
        self.counts["copies taken" if status == 0 else "copies refused"] += 1
        if is_plain and folder.manifest and folder.manifest in self.states[copied].earlier:
            assert status == 0, "newer packs were refused"
        elif is_plain and folder.manifest and copied in self.states[folder.manifest].earlier:
            assert self.run(folder, "verify --repair") == 0, "an older copy was not undone"

    def repair(self, folder, go_on):
        """Where no repair helps, the operator settles for the newest whole backup, on purpose."""
        if folder.slips and self.run(folder, "verify --repair") and go_on:
            sound = next(each.path for each in reversed(self.backups) if not each.slips)
            for part in ("packs", "deals", ".staging"):
                shutil.rmtree(folder.path / part, ignore_errors=True)
            shutil.copytree(sound / "packs", folder.path / "packs")
            folder.manifest = None
            self.counts["returns on purpose"] += 1
            assert self.run(folder, "verify --repair") == 0, "there was no way back"

    def back_up(self, folder):
        path = shutil.copytree(folder.path, self.scratch / f"backup-{len(self.backups)}")
        self.backups.append(Folder(path, slips=[*folder.slips, *path.glob(".staging")]))

    def run(self, folder, line):
        self.data = folder.path
        found, staged = _manifest_in(self.data), _manifest_in(self.data / ".staging")
        status = self.crescent(line)
        manifest = _manifest_in(self.data)
        if manifest not in self.states:
            if line != "verify --repair":
                parent = staged or found
            elif folder.manifest is None or folder.manifest in self.states[found].earlier:
                parent = found
            else:
                parent = folder.manifest
            self.record(manifest, parent, line)
        if status == 0:
            self.check(folder, [manifest, _manifest_in(self.data / ".staging")], line)
        if status == 0 and not line.startswith("export") and any(self.data.glob("deals/spare/*")):
            folder.manifest = manifest
        if status == 0 and line == "verify --repair":
            folder.slips = []
        return status

    def record(self, manifest, parent, line):
        before, (places, withdrawn) = self.states.get(parent, State()), self.published()
        asked = Counter()
        if line.startswith("withdraw"):
            position = int(line.split()[1].removeprefix("any:"))
            asked.update(each[3] for each in places if each[1:3] == ("any", position))
        is_new_edition = line.startswith(("regrade", "build --regenerate"))
        if line == "verify --repair":
            # Whole packs of another edition may go on from this one's, if it has the same seed.
            whole = [State(each.places).exported() for each in self.states.values()]
            assert State(places).exported() in whole, "half a release"
            asked.update(withdrawn - before.withdrawn)  # They came with the packs.
        self.states[manifest] = State(
            places,
            withdrawn,
            before.given_up | (before.places if is_new_edition else set()),
            before.asked + asked,
            before.earlier | {parent},
        )

    def check(self, folder, manifests, line):
        """An export may be of the packs, or of a committed state that is not yet in their place."""
        self.counts["checks"] += 1
        states = [self.states[each] for each in manifests if each]
        if line.startswith("export"):
            states = [each for each in states if each.exported() == self.exported()]
        else:
            states = [s for s in states[:1] if (s.places, s.withdrawn) == self.published()]
        assert states, "the tables are not those of their manifest"
        state = max(states, key=lambda each: len(each.earlier))
        known = self.states.get(folder.manifest, state)
        assert known.places <= state.places | state.given_up, (
            "a published deal was dropped or moved"
        )
        for deal in known.withdrawn ^ state.withdrawn:
            assert state.asked[deal] > known.asked[deal], "a withdrawal changed unasked"

    def published(self):
        manifest = read_manifest(self.data / "packs" / "manifest.json")
        rows = [row for pack in PACKS for row in read_rows(self.data / "packs" / f"{pack}.parquet")]
        places = {(manifest["edition"], row["pack"], row["position"], row["id"]) for row in rows}
        return frozenset(places), frozenset(self.withdrawals())


def _manifest_in(data):
    with suppress(FileNotFoundError):
        return (data / "packs" / "manifest.json").read_bytes()
