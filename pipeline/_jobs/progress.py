"""Progress on standard error: a bar on a terminal, plain log lines elsewhere."""

import sys
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

from pipeline._messages import VERBOSE, tell

Result = TypeVar("Result")

_SECONDS_BETWEEN_LINES = 10.0
_STARTING = "starting (the very first run compiles for up to a minute)"


def with_progress(
    label: str, results: Iterable[Result], total: int, noun: str = "deals"
) -> Generator[Result, None, None]:
    """Passes the results on, and counts them."""
    logged = time.monotonic()
    with _bar(label, total) as draw:
        for done, result in enumerate(results, 1):
            now, status = time.monotonic(), f"{done:,} of {total:,} {noun}"
            if done == 1:
                began = now  # The rate counts from here, so that compiling does not spoil it.
            elif now > began:
                rate = (done - 1) / (now - began)
                left = timedelta(seconds=round((total - done) / rate))
                status += f", {rate:,.1f} a second, {left} left"
            if draw:
                draw(done, status)
            elif now - logged >= _SECONDS_BETWEEN_LINES:
                logged = now
                tell(f"{label}: {status}")
            yield result


@contextmanager
def _bar(label: str, total: int) -> Iterator[Callable[[int, str], None] | None]:
    """None unless standard error is a terminal. Only then is Rich worth its import."""
    if not (VERBOSE.get() and sys.stderr.isatty()):
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    console = Console(stderr=True)
    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[status]}", markup=False),
        console=console,
        disable=not console.is_interactive,
        transient=True,
        refresh_per_second=4,
        # Results must stay on standard output when that is a file or a pipe.
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(label, total=total, status=_STARTING)

        def draw(done: int, status: str) -> None:
            bar.update(task, completed=done, status=status)

        yield draw if console.is_interactive else None
