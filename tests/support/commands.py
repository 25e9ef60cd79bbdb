"""Commands in this process, for tests that run them by the hundred.

The grades are real, but each is computed once and then remembered. No report is written.
"""

import hashlib
import io
import json
import os
import pickle
import shlex
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from pipeline._cli.app import run
from pipeline._factory.orders import Effort, Task, carry_out
from pipeline._grading.candidates import find_deal
from pipeline._grading.deals import GradedDeal
from pipeline._site_hint.identity import fingerprint_of

_WITH_REPORT = {"build", "nightly", "regrade"}
_WITH_WORKERS = {*_WITH_REPORT, "import", "verify", "calibrate", "deal", "grade"}


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self) -> Any:
        return json.loads(self.out)


def command(line: str, *more: object, data: Path, status: int | None = 0) -> Outcome:
    """Run `crescent LINE MORE` on `data` with one worker. With `status=None` any exit will do."""
    name, *options = shlex.split(line)
    arguments: list[object] = [name, "--data", data]
    if name in _WITH_WORKERS:
        arguments += ["--jobs", 1]
    if name in _WITH_REPORT:
        arguments += ["--reports", data.with_name("reports")]
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        ended = run([str(each) for each in (*arguments, *options, *more)])
    outcome = Outcome(ended, out.getvalue(), err.getvalue())
    assert status in (None, ended), f"`{line}` ended with {ended}:\n{outcome.out}{outcome.err}"
    return outcome


@contextmanager
def cheaply(memory: Path) -> Iterator[list[Task]]:
    """Processes may share the folder `memory`. The list gets each task that a run has graded."""
    tasks: list[Task] = []

    def graded(effort: Effort, task: Task) -> GradedDeal:
        # A deal that a stopped run had graded passes through here too, with nothing left to do.
        if not isinstance(task, GradedDeal) or task.hint_won is None:
            tasks.append(task)
        key = effort.grader, effort.nodes, fingerprint_of(effort.hint), task
        deal: GradedDeal = _remembered(memory, key, lambda: carry_out(effort, task))
        return deal

    def tried(*arguments: Any) -> Any:
        key = [fingerprint_of(each) if callable(each) else each for each in arguments]
        return _remembered(memory, key, lambda: find_deal(*arguments))

    with ExitStack() as stack:
        stack.enter_context(patch("pipeline._factory.run.carry_out", graded))
        stack.enter_context(patch("pipeline._grading.calibration.find_deal", tried))
        stack.enter_context(
            patch("pipeline._report.files.write_report", return_value={"sources": []})
        )
        stack.enter_context(patch("pipeline._report.headlines.run_lines", return_value=[]))
        stack.enter_context(patch("os.fsync", lambda _descriptor: None))
        yield tasks


def _remembered(memory: Path, key: object, compute: Callable[[], Any]) -> Any:
    # Only `os` changes files here, so that tests which watch `Path` see the product's work alone.
    path = memory / hashlib.sha256(repr(key).encode()).hexdigest()
    if not path.exists():
        partial = path.with_suffix(f".{os.getpid()}")
        partial.write_bytes(pickle.dumps(compute()))
        os.rename(partial, path)  # noqa: PTH104
    return pickle.loads(path.read_bytes())


def try_few_deals(monkeypatch: Any) -> None:
    """`calibrate` then looks for one deal of each level, and not for nine."""
    monkeypatch.setattr("pipeline._grading.calibration._TRIED_DEALS", 1)
    monkeypatch.setattr("pipeline._grading.calibration._FEWEST_FOUND", 1)
