"""A state machine's own data folder: commands run on it, and its files as others see them."""

import io
import json
import shutil
import tempfile
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import ClassVar

import hypothesis
import pyarrow as pa
import pyarrow.parquet as pq
from hypothesis.stateful import (
    RuleBasedStateMachine,
)

from crescent_core.deals import deal
from pipeline._cli.app import run
from pipeline._grading.columns import Row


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

    def crescent(self, line: str) -> int:
        name, *options = line.replace("BOARDS", str(self.scratch / "boards")).split()
        options += ["--data", str(self.data)]
        if name not in ("export", "withdraw", "collect"):
            options += ["--jobs", "1"]
        if name in ("build", "nightly", "regrade"):
            options += ["--reports", str(self.scratch / "reports")]
        with redirect_stdout(io.StringIO()), redirect_stderr(messages := io.StringIO()):
            status = run([name, *options])
        hypothesis.note(f"{line}: exit {status}\n{messages.getvalue()}")
        self.counts[name] += 1
        return status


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
