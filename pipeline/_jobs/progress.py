"""Progress on standard error: a bar on a terminal, plain log lines elsewhere."""

import sys
import time
from datetime import timedelta
from typing import TYPE_CHECKING, Self

from pipeline._messages import VERBOSE, counted, tell

if TYPE_CHECKING:
    import rich.progress

_SECONDS_BETWEEN_LINES = 10.0
_STARTING = "starting (the very first run compiles for up to a minute)"


class Progress:
    """Counts deals inside a `with` block."""

    def __init__(self, label: str, total: int) -> None:
        self._label = label
        self._total = total
        self._done = 0
        self._logged = time.monotonic()
        self._bar = _new_bar(label, total)

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.start()
        return self

    def __exit__(self, *_error: object) -> None:
        if self._bar:
            self._bar.stop()

    def advance(self, deals: int = 1) -> None:
        now = time.monotonic()
        if not self._done:
            # The rate counts from here, so that compiling does not spoil the time left.
            self._first_result = now, deals
        self._done += deals
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=self._done, status=self._status(now))
        elif now - self._logged >= _SECONDS_BETWEEN_LINES:
            self._logged = now
            tell(f"{self._label}: {self._status(now)}")

    def _status(self, now: float) -> str:
        status = f"{self._done:,} of {counted(self._total, 'deal')}"
        began, done_then = self._first_result
        if now > began:
            rate = (self._done - done_then) / (now - began)
            left = timedelta(seconds=round(max(self._total - self._done, 0) / rate))
            status += f", {rate:,.1f} a second, {left} left"
        return status


def _new_bar(label: str, total: int) -> "rich.progress.Progress | None":
    """None unless standard error is a terminal. Only then is Rich worth its import."""
    if not (VERBOSE.get() and sys.stderr.isatty()):
        return None
    import rich.progress
    from rich.console import Console

    console = Console(stderr=True)
    if not console.is_interactive:
        return None
    bar = rich.progress.Progress(
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.TextColumn("{task.fields[status]}", markup=False),
        console=console,
        transient=True,
        refresh_per_second=4,
        # Results must stay on standard output when that is a file or a pipe.
        redirect_stdout=sys.stdout.isatty(),
    )
    bar.add_task(label, total=total, status=_STARTING)
    return bar
