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
    """Counts deals inside a `with` block. `total` may be None, and may be changed on the way."""

    def __init__(self, label: str, total: int | None = None, unit: str = "deal") -> None:
        self.total = total
        self._label, self._unit = label, unit
        self._done = 0
        self._logged = time.monotonic()
        # The rate counts from the first result, so that compiling does not spoil the time left.
        self._first_result: float | None = None
        self._timed = 0
        self._bar = _new_bar(label, total, _STARTING if unit == "deal" else "")

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.start()
        return self

    def __exit__(self, *_error: object) -> None:
        if self._bar:
            self._bar.stop()

    def advance(self, deals: int = 1) -> None:
        if self._first_result is None:
            self._first_result = time.monotonic()
        else:
            self._timed += deals
        self.skip(deals)

    def skip(self, deals: int = 1) -> None:
        """Count deals that say nothing of the rate, such as those that an earlier run did."""
        self._done += deals
        now = time.monotonic()
        if self._bar:
            task, status = self._bar.task_ids[0], self._status(now)
            self._bar.update(task, completed=self._done, total=self.total, status=status)
        elif now - self._logged >= _SECONDS_BETWEEN_LINES:
            self._logged = now
            tell(f"{self._label}: {self._status(now)}")

    def _status(self, now: float) -> str:
        done = f"{self._done:,} of " if self.total else ""
        parts = [done + counted(self.total or self._done, self._unit)]
        if self._timed and self._first_result is not None and now > self._first_result:
            rate = self._timed / (now - self._first_result)
            parts.append(f"{rate:,.1f} a second")
            if self.total:
                left = timedelta(seconds=round(max(self.total - self._done, 0) / rate))
                parts.append(f"{left} left")
        return ", ".join(parts)


def _new_bar(label: str, total: int | None, status: str) -> "rich.progress.Progress | None":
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
    bar.add_task(label, total=total, status=status)
    return bar
