"""A data folder's life, as a Hypothesis state machine: commands, interruptions and damage.

After every step, each deal that was ever published has its place, its number and its date, or is
in a kept edition, or the folder is refused. A change may be forgotten only once the machine has
itself destroyed every file that tells of it.
"""

import itertools
import shutil
import signal

from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import initialize, rule

from pipeline._jobs.stops import Stopped
from pipeline._store.sealed import is_sound
from tests.factory.scratch_folder import (
    STARTS,
    WRITES,
    ScratchFolder,
    View,
    check_step,
    does_not_apply,
)
from tests.factory.steps import before_each_step
from tests.factory.stores import flip_a_bit, truncate
from tests.support.stored_rows import read_rows

_VICTIMS = [
    "packs/*.parquet",
    "packs/manifest.json",
    "packs/log/*.json",
    "packs/log/*.parquet",
    "packs/log",
    "packs",
    "spare/*",
    "spare",
    "work/*",
]
_DAMAGE = {"deleted": lambda path: path.unlink(), "cut": truncate, "flipped": flip_a_bit}
_SLIP = st.tuples(st.sampled_from(_VICTIMS), st.integers(0, 15), st.sampled_from([*_DAMAGE]))
_INTERRUPTION = st.tuples(WRITES, st.integers(0, 24), st.booleans())


class FolderLife(ScratchFolder):
    def __init__(self):
        super().__init__()
        self.data = self.scratch / "data"
        self.view = None
        """The last that a reader was given."""
        self.kept = {}
        """The ids in each pack of each kept edition, by its file."""
        self.harmed = []
        """What was damaged since the folder was last found sound."""
        self.is_spared = False
        """Whether the last command that wrote has come to its end."""

    @initialize(start=STARTS)
    def start(self, start):
        self.view = self.begin(self.data, start)
        self.is_spared = start == "new"

    @rule(
        lines=st.lists(WRITES, min_size=1, max_size=2),
        interruptions=st.lists(_INTERRUPTION, max_size=1),
        slips=st.lists(_SLIP, max_size=2),
        repair=st.booleans(),
    )
    def work_and_suffer(self, lines, interruptions, slips, repair):
        """One rule, since Hypothesis leaves some of several out of each life."""
        self.write(lines)
        for interruption in interruptions:
            self.interrupt(*interruption)
        for slip in slips:
            if self.view.entry:  # Damage before an upgrade has tests of its own.
                self.damage(*slip)
        if repair and self.harmed:
            self.repair()

    def write(self, lines):
        for line in lines:
            line = self.with_ids(line, self.view)
            outcome = self.crescent(self.data, line)
            assert outcome.status == 0 or self.harmed or does_not_apply(line, outcome), outcome
            self.look(line, outcome.status)

    def interrupt(self, line, step, kill):
        """Ctrl-C before some step. For a kill, the folder goes back to how it stood just then."""
        line, steps, frozen = self.with_ids(line, self.view), itertools.count(), self.scratch / "x"

        def stop():
            if next(steps) == step:
                shutil.copytree(self.data, frozen)
                raise Stopped(signal.SIGINT)

        with before_each_step(stop):
            status = self.crescent(self.data, line).status
        if frozen.exists():
            note(f"{'killed' if kill else 'stopped'} at step {step}")
            self.counts["kills" if kill else "Ctrl-C"] += 1
            self.is_spared = False
            shutil.rmtree(self.data if kill else frozen)
            if kill:
                frozen.rename(self.data)
        self.look(line, status)

    def damage(self, pattern, index, how):
        paths = [path for path in sorted(self.data.glob(pattern)) if path.stat().st_size > 200]
        if not paths:
            return
        path = paths[-1 - index % len(paths)]
        note(f"{path.relative_to(self.data)} is {how}")
        shutil.rmtree(path) if path.is_dir() else _DAMAGE[how](path)
        self.counts["damaged files"] += 1
        self.harmed.append(pattern)
        if self.has_a_trace(self.view.entry):
            self.look("damage", None)
        else:
            self.counts["changes destroyed without a trace"] += 1
            self.begin_again()

    def repair(self):
        is_in_log = self.harmed[0] in (
            "packs/log/*.json",
            "packs/log/*.parquet",
            "packs/log",
            "packs",
        )
        is_mendable = len(self.harmed) == 1 and (self.is_spared or not is_in_log)
        status = self.crescent(self.data, "verify --repair").status
        assert status == 0 or not is_mendable, "one damaged file was not mended"
        self.look("verify --repair", status)
        if status == 0:
            self.counts["repairs"] += 1
            self.harmed, self.is_spared = [], True
        else:
            self.begin_again()

    def look(self, line, status):
        view = View.of(self.data)
        assert view or self.harmed, "a sound folder is refused"
        if status == 0:
            self.check_success(self.data, view, line)
            self.is_spared |= not line.startswith("export") and not self.harmed
        if view:
            check_step(self.view, view, line)
            if view.edition != self.view.edition:
                self.note_kept_edition()
            self.view = view
        for path, ids in self.kept.items():
            assert _ids_in(path)[: len(ids)] == ids, f"{path} lost rows"

    def note_kept_edition(self):
        packs = {}
        for (pack, _), row in sorted(self.view.rows.items()):
            packs.setdefault(f"{pack}.parquet", []).append(row[0])
        for edition in self.data.glob("editions/*/"):
            if all(_ids_in(edition / file) == ids for file, ids in packs.items()):
                self.kept |= {edition / file: ids for file, ids in packs.items()}
                return
        raise AssertionError(f"edition {self.view.edition} was not kept")

    def has_a_trace(self, entry):
        derived = filter(is_sound, self.data.glob("packs/*.*"))
        is_named = any(entry.encode() in path.read_bytes() for path in derived)
        places = ("packs/log", "spare")
        return is_named or any((self.data / place / f"{entry}.json").exists() for place in places)

    def begin_again(self):
        """The operator starts afresh in the same folder. The kept editions must outlast that."""
        for part in ("packs", "spare", "work", "deals"):
            shutil.rmtree(self.data / part, ignore_errors=True)
        # With the log gone, the copy of a stopped new edition can never be finished.
        for log in self.data.glob("editions/*/log"):
            if not log.with_name("manifest.json").exists():
                log.parent.with_suffix(".damaged").touch()
        assert self.crescent(self.data, "build --regenerate --seed 1 --deals 12").status == 0
        self.view, self.harmed, self.is_spared = View.of(self.data), [], True
        assert not (self.data / "editions" / str(self.view.edition)).exists() or not self.kept


def _ids_in(path):
    return [row["id"] for row in read_rows(path)] if path.exists() else []
