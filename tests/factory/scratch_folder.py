"""A state machine's own data folder: commands run on it, and what they may change."""

import json
import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from typing import ClassVar, NamedTuple
from unittest.mock import patch

import hypothesis
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, run_state_machine_as_test

from crescent_core.deals import deal
from crescent_core.errors import InputError
from pipeline._errors import CheckError
from pipeline._grading.deals import COLUMNS
from pipeline._store.folder import open_log
from tests.factory.stores import BUILD, LINEUP, MOVE_HARD, NEXT_NIGHT, NIGHT, REGENERATE
from tests.releases.cases import Case
from tests.support.commands import Outcome, command
from tests.support.stored_rows import pack_rows

EXPORT = f"export --format jsonl {LINEUP}"
STARTS = st.sampled_from(["new", "format-3/editions", "format-2/older-grader", "format-1/site"])
WRITES = st.sampled_from(
    [
        NIGHT,
        EXPORT,
        f"{NEXT_NIGHT} --daily days",
        "nightly --date 2027-01-07 --per-level any=2",
        *(f"withdraw {deal}" for deal in ("easy:1", "any:2", "easy:1 --undo")),
        "build --seed 1 --deals 12",
        "build --regenerate --seed 1 --deals 8",
        REGENERATE,
        "import BOARDS",
        "import BOARDS --publish",
        MOVE_HARD,
        "regrade",
        "deal --seed 1 --difficulty 60 --count 2 --keep",
        "collect few any:1 --replace",
        "verify --repair",
    ]
)


class View(NamedTuple):
    """What a reader is given."""

    entry: str | None
    """Only a label. It is None up to the first entry, since an upgrade changes nothing."""
    edition: int
    rows: dict
    """By pack and position, all the stored columns."""
    numbers: dict
    days: dict
    """The deal that each day shows."""
    withdrawn: frozenset
    collections: dict
    stored: frozenset

    @classmethod
    def of(cls, data):
        """None if the folder is refused."""
        try:
            log, folder = open_log(data)
        except (CheckError, InputError) as error:
            hypothesis.note(f"{data.name} is refused: {error}")
            return None
        deals = folder.deals.collect().to_dicts()
        published = [row for row in deals if row["pack"]]
        return cls(
            log.entries[-1].name if log.entries[1:] else None,
            folder.edition,
            rows_by_place(published),
            {(row["pack"], row["number"]): row["id"] for row in published if row["number"]},
            {row["date"]: row["id"] for row in deals if row["date"]},
            frozenset(folder.withdrawals),
            {each.name: each.ids for each in folder.collections.values()},
            frozenset(row["id"] for row in deals),
        )


def rows_by_place(rows):
    return {(row["pack"], row["position"]): [row[name] for name in COLUMNS] for row in rows}


def check_step(before, after, line):
    """Fail if the command, finished or not, has changed what it was not asked to."""
    named = set(re.findall(r"\bd[0-9a-f]{20}\b", line)) if line.startswith("withdraw") else set()
    taken, given_back = after.withdrawn - before.withdrawn, before.withdrawn - after.withdrawn
    assert taken | given_back <= named, "a withdrawal changed unasked"
    assert not (taken if "--undo" in line else given_back), "a withdrawal changed unasked"
    if after.edition != before.edition:
        assert line.startswith(("regrade", "build --regenerate")), "the edition changed unasked"
        assert after.edition > before.edition, "an edition's number was used again"
    else:
        assert before.rows.items() <= after.rows.items(), "a published deal was dropped or moved"
        assert before.numbers.items() <= after.numbers.items(), "a number was dropped or moved"
        moved = {day for day, deal in before.days.items() if after.days.get(day) != deal}
        for day in moved:
            assert before.days[day] in taken or after.days.get(day) in given_back, "a date moved"
            assert day in after.days, "a day was left without a deal"
    if after.edition == before.edition or line == "regrade":
        assert before.stored <= after.stored, "a stored deal was lost"
        for name, ids in before.collections.items():
            is_replaced = line.startswith(f"collect {name}")
            assert is_replaced or after.collections[name][: len(ids)] == ids, "a collection changed"


class ScratchFolder(RuleBasedStateMachine):
    counts: ClassVar[Counter[str]] = Counter()

    def __init__(self):
        super().__init__()
        self.scratch = Path(tempfile.mkdtemp())
        boards = (deal(1, number, difficulty=75) for number in (5, 6, 7))
        (self.scratch / "boards").write_text("\n".join(boards))

    def teardown(self):
        shutil.rmtree(self.scratch)

    def begin(self, data, start):
        if start == "new":
            command(BUILD, data=data)
        else:
            Case.named(start).copy_to(data)
        return View.of(data)

    def with_ids(self, line, view):
        """A place such as `any:2` becomes the id that stands there."""
        return re.sub(r"(\w+):(\d)", lambda at: view.rows[at[1], int(at[2])][0], line)

    def crescent(self, data, line) -> Outcome:
        words = line.replace("BOARDS", str(self.scratch / "boards"))
        if line == EXPORT:
            # The last export would be a witness, and the folder has to do without one.
            (out := self.scratch / "export.jsonl").unlink(missing_ok=True)
            words += f" --out {out}"
        outcome = command(words, data=data, status=None)
        hypothesis.note(f"{data.name}: {line}: exit {outcome.status}\n{outcome.err}")
        self.counts[line.split()[0]] += 1
        return outcome

    def check_success(self, data, view, line):
        """A command that exits 0 has done what it was asked, and other programs are told so."""
        self.counts["checks"] += 1
        assert view, "a command passed a folder that cannot be read"
        if line.startswith("withdraw"):
            assert (line.split()[1] in view.withdrawn) != ("--undo" in line)
        if line == EXPORT:
            rows = list(map(json.loads, (self.scratch / "export.jsonl").read_text().splitlines()))
            numbers = {(row["pack"], row["number"]): row["id"] for row in rows if row["pack"]}
            assert numbers == {
                at: id for at, id in view.numbers.items() if id not in view.withdrawn
            }
            assert {row["date"]: row["id"] for row in rows if row["date"]} == view.days
        elif view.entry:
            rows = [row for pack in pack_rows(data).values() for row in pack]
            assert rows_by_place(rows) == view.rows, "the packs are not those of the log"
            assert all(row["withdrawn"] == (row["id"] in view.withdrawn) for row in rows)


def does_not_apply(line, outcome):
    """The folder may hold another seed by now, be plain, or have withdrawn the deal."""
    causes = {"build --seed": "holds a run with", "deal": "is plain", "calibrate": "86 to 92"}
    causes["collect"] = "is withdrawn: leave it out"
    return any(line.startswith(start) and cause in outcome.err for start, cause in causes.items())


def live(machine, lives, steps, seed):
    """What was done, if nothing was lost. Every fourth entry ends a bundle."""
    settings = hypothesis.settings(
        max_examples=lives,
        stateful_step_count=steps,
        deadline=None,
        database=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    machine.counts.clear()
    with patch("pipeline._store.log.BUNDLED", 4):
        run_state_machine_as_test(hypothesis.seed(seed)(machine), settings=settings)
    return machine.counts.copy()
