"""Two data folders and their backups, copied over each other whole and in part.

No command that exits 0 may drop or move a published deal, a number or a date, or change a
withdrawal, unless it was asked to there or in the folder that the copy came from. The machine keeps
its own record of which state led to which, and never reads an entry's parent.
"""

import itertools
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import initialize, rule

from tests.factory.scratch_folder import (
    STARTS,
    WRITES,
    ScratchFolder,
    View,
    check_step,
    does_not_apply,
)
from tests.factory.steps import before_each_step
from tests.factory.stores import copy_over

_FOLDER = st.sampled_from(["live", "clone"])
_REPLACED = "packs, in place of the old"
_WHOLE = ["*", "packs", _REPLACED]
_PARTS = [
    "packs/[eh]*.parquet",
    "packs/*.parquet",
    "packs/manifest.json",
    "packs/log",
    "packs/log/*.json",
    "packs/log/*.parquet",
    "packs/log/*[13579]-*",
    "spare",
    "work",
]


@dataclass
class Folder:
    path: Path
    view: View
    """The last that a reader was given here."""
    spared: View | None = None
    """The last that a command wrote here. It must outlast the loss of `packs`."""
    slips: list = field(default_factory=list)
    """What was done to it since it was last found sound."""


class CopiedLife(ScratchFolder):
    def __init__(self):
        super().__init__()
        self.folders, self.backups = {}, []
        self.views, self.earlier = {}, {}
        """By a state's label: what it shows, and the labels of the states that led to it."""

    @initialize(start=STARTS, whole=st.booleans())
    def start(self, start, whole):
        live, clone = self.scratch / "live", self.scratch / "clone"
        view = self.first = self.begin(live, start)
        self.views[view.entry], self.earlier[view.entry] = view, {view.entry}
        part = "" if whole else "packs"
        shutil.copytree(live / part, clone / part)
        self.folders = {"live": Folder(live, view), "clone": Folder(clone, View.of(clone))}
        self.back_up(self.folders["live"])

    @rule(
        writes=st.lists(st.tuples(_FOLDER, WRITES, st.integers(0, 15)), min_size=1, max_size=3),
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
        """A backup is taken before the command, and another at this step of it."""
        folder, steps = self.folders[name], itertools.count()

        def back_up_midway():
            if next(steps) == step:
                self.counts["backups during a command"] += 1
                self.back_up(folder, "midway")

        self.back_up(folder)
        line = self.with_ids(line, folder.view)
        with before_each_step(back_up_midway):
            outcome = self.run(folder, line)
        assert outcome.status == 0 or folder.slips or does_not_apply(line, outcome), outcome

    def copy(self, name, index, pattern):
        """From a backup, or else from the other folder."""
        folder = self.folders[name]
        source = next(each for each in self.folders.values() if each is not folder)
        if index is not None:
            source = self.backups[-1 - index % len(self.backups)]
        note(f"copy {pattern} from {source.path.name} to {name}")
        is_plain = pattern in _WHOLE and not folder.slips and not source.slips
        if pattern == _REPLACED:
            shutil.rmtree(folder.path / "packs")
            folder.view = folder.spared or self.first
        for path in source.path.glob(pattern.partition(",")[0]):
            target = folder.path / path.relative_to(source.path)
            target.parent.mkdir(exist_ok=True, parents=True)
            copy_over(path, target) if path.is_dir() else shutil.copy(path, target)
        self.counts["whole copies" if pattern in _WHOLE else "partial copies"] += 1
        is_newer = self.follows(source.view, folder.view)
        is_older = self.follows(folder.view, source.view) and not is_newer
        view = self.look(folder)
        self.counts["copies taken" if view else "copies refused"] += 1
        if is_plain and (is_newer or (is_older and pattern != _REPLACED)):
            assert view, "a copy that needs no repair was refused"
            assert self.follows(view, source.view), "a newer copy was not taken"
            assert self.crescent(folder.path, "verify").status == 0, "a copy left damage"
            return
        folder.slips.append(pattern)
        if is_plain and is_older:
            assert self.run(folder, "verify --repair").status == 0, "older packs were not undone"
        elif is_plain:
            self.give_up_the_copy(folder, view)

    def give_up_the_copy(self, folder, view):
        """Do as the refusal of a fork says."""
        assert not view, "a command chose between two histories"
        message = self.crescent(folder.path, "find").err
        branches = re.findall(r"begin with ((?:\d{6}-\w+(?:, )?)+)", message)
        assert len(branches) == 2, message
        foreign = next(each for each in branches if folder.view.entry not in each)
        for start in foreign.split(", "):
            for path in [
                *folder.path.glob(f"packs/log/{start}*"),
                *folder.path.glob(f"spare/{start}*"),
            ]:
                path.unlink()
        for path in folder.path.glob("packs/*.*"):
            path.unlink()
        self.counts["forks given up"] += 1
        assert self.run(folder, "verify --repair").status == 0, "the way out of a fork failed"

    def repair(self, folder, go_on):
        """Where no repair helps, the operator settles for the newest whole backup, on purpose."""
        if folder.slips and self.run(folder, "verify --repair").status and go_on:
            sound = next(each for each in reversed(self.backups) if not each.slips)
            for part in ("packs", "spare", "deals"):
                shutil.rmtree(folder.path / part, ignore_errors=True)
            shutil.copytree(sound.path / "packs", folder.path / "packs")
            folder.view, folder.spared = sound.view, None
            self.counts["returns on purpose"] += 1
            assert self.run(folder, "verify --repair").status == 0, "there was no way back"

    def back_up(self, folder, *slips):
        path = shutil.copytree(folder.path, self.scratch / f"backup-{len(self.backups)}")
        self.backups.append(Folder(path, folder.view, slips=[*folder.slips, *slips]))

    def follows(self, later, earlier):
        return earlier.entry in self.earlier[later.entry]

    def look(self, folder):
        """Whatever has been copied, a reader gets a state that a command made, and no older one."""
        view = View.of(folder.path)
        if view:
            self.counts["checks"] += 1
            made = self.views[view.entry]
            assert view._replace(stored=None) == made._replace(stored=None), "half a change"
            assert self.follows(view, folder.view), "a published change was dropped"
            folder.view = view
        return view

    def run(self, folder, line):
        if folder.slips and not self.look(folder):
            # A command may mend the folder before it writes. That step is checked by itself.
            outcome = self.crescent(folder.path, "withdraw --undo d" + "0" * 20)
            if line == "verify --repair":
                outcome = self.crescent(folder.path, line)
            if not self.look(folder):
                outcome = self.crescent(folder.path, line)
                assert outcome.status, "a command passed a folder that cannot be read"
                return outcome
        outcome = self.crescent(folder.path, line)
        view = View.of(folder.path)
        assert view, "a command left the folder unreadable"
        check_step(folder.view, view, line)
        self.views.setdefault(view.entry, view)
        self.earlier.setdefault(view.entry, {view.entry}).update(self.earlier[folder.view.entry])
        if outcome.status == 0:
            self.check_success(folder.path, view, line)
            if view.entry != folder.view.entry or not line.startswith("export"):
                folder.spared = view
            if line == "verify --repair":
                folder.slips = []
        folder.view = view
        return outcome
