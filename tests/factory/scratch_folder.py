"""A state machine's own data folder: commands run on it, and its files as others see them."""

import io
import json
import shutil
import tempfile
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import ClassVar
from unittest.mock import patch

import hypothesis
import pyarrow as pa
import pyarrow.parquet as pq
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    run_state_machine_as_test,
)

import pipeline._report
from crescent_core.deals import deal
from pipeline._cli.app import run
from pipeline._grading.calibration import NEWEST_GRADER, calibration_path, load_grader
from pipeline._grading.deals import Row
from pipeline._store.atomic import write_text
from tests.factory.remembered_work import remembering_checks, remembering_grades

# So small a budget leaves deals unknown, which gives `deepen` work.
_RULES = "--redeals 3 --nodes 10"
_VERSIONS = range(1, NEWEST_GRADER + 1)
GRADERS = st.sampled_from(_VERSIONS)
FIRST_BUILD = f"build --seed 55 {_RULES} --deals 12"
WRITES = st.sampled_from(
    [
        *(f"nightly --redeals 3 --date 2027-01-0{day} --deals 5" for day in (1, 2)),
        "nightly --redeals 3 --date 2027-01-03 --per-level any=2",
        f"build --seed 55 {_RULES} --deals 16",
        *(f"build --regenerate --seed {seed} {_RULES} --deals 12" for seed in (55, 56)),
        *(f"import BOARDS --redeals 3{option}" for option in ("", " --publish")),
        *(f"deepen --nodes {nodes}" for nodes in (5000, 300_000)),
        "regrade",
        "regrade NARROWER",
        "deal --difficulty 60 --redeals 3 --count 2 --keep",
        *(f"regrade --grader {version}" for version in _VERSIONS),
        *(f"withdraw {deal}" for deal in ("any:1", "any:2", "any:1 --undo")),
        "collect few any:3 --replace",
        "verify --repair",
    ]
)


class ScratchFolder(RuleBasedStateMachine):
    counts: ClassVar[Counter[str]] = Counter()

    def __init__(self) -> None:
        super().__init__()
        self.scratch = Path(tempfile.mkdtemp())
        self.data = self.scratch / "data"
        (self.scratch / "boards").write_text("\n".join(deal(57, number) for number in (1, 2, 3)))

    def teardown(self) -> None:
        shutil.rmtree(self.scratch)

    def is_half_in_place(self) -> bool:
        return (self.data / ".staging" / "packs" / "manifest.json").exists()

    def current(self, name: str, place: str = "packs") -> Path:
        """A release counts from the moment that its staged manifest exists."""
        staged = self.data / ".staging" / place / name
        return staged if self.is_half_in_place() and staged.exists() else self.data / place / name

    def withdrawals(self) -> set[str]:
        attachments = (read_manifest(self.current("manifest.json")) or {}).get("attachments", [])
        if not any(each["kind"] == "withdrawals" for each in attachments):
            return set()
        return {row["id"] for row in read_rows(self.current("attached/withdrawals.parquet"))}

    def exported(self) -> set[tuple[str, int, str]]:
        lines = (self.scratch / "export.jsonl").read_text("utf-8").splitlines()
        return places_of(list(map(json.loads, lines)))

    def crescent(self, line: str) -> int:
        if "NARROWER" in line:  # As `calibrate --band easy=0..30` would, without its sample.
            bands = load_grader(3, version=3).model_copy(update={"easy": (0, 30)})
            write_text(calibration_path(3, self.data, 3), bands.model_dump_json())
        words = line.removesuffix(" NARROWER").replace("BOARDS", str(self.scratch / "boards"))
        name, *options = words.split()
        options += ["--data", str(self.data)]
        if name not in ("export", "withdraw", "collect"):
            options += ["--jobs", "1"]
        if name in ("build", "nightly", "regrade"):
            options += ["--reports", str(self.scratch / "reports")]
        with redirect_stdout(io.StringIO()), redirect_stderr(messages := io.StringIO()):
            status = run([name, *options])
        hypothesis.note(f"{self.data.name}: {line}: exit {status}\n{messages.getvalue()}")
        self.counts[name] += 1
        return status


def does_not_apply(line: str, status: int) -> bool:
    """The folder may hold another seed by now, or a grader that rules the command out."""
    return status == 2 and line.startswith(("build --seed", "regrade --grader", "deal"))


def read_manifest(path: Path) -> Row | None:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError):
        return None


def read_rows(path: Path) -> list[Row]:
    try:
        return list(pq.ParquetFile(path).read(use_threads=False).to_pylist())
    except (OSError, ValueError, pa.ArrowException):
        return []


def live(machine: type[ScratchFolder], lives: int, steps: int, seed: int) -> Counter[str]:
    """What was done, if nothing was lost. Reports change no row, so none is drawn."""
    settings = hypothesis.settings(
        max_examples=lives,
        stateful_step_count=steps,
        deadline=None,
        database=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    machine.counts.clear()
    no_report = patch.object(pipeline._report, "write_report", return_value={"sources": []})
    with remembering_grades(), remembering_checks(), no_report:
        run_state_machine_as_test(hypothesis.seed(seed)(machine), settings=settings)
    return machine.counts.copy()


def places_of(rows: list[Row]) -> set[tuple[str, int, str]]:
    return {(row["pack"], row["position"], row["id"]) for row in rows}
