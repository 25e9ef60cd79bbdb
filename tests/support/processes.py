"""Real processes for the fault tests and benchmarks: `crescent`, and Dask on loopback."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import psutil

Found = TypeVar("Found")

_PROGRAMS = Path(sys.executable).parent
_PATIENCE_SECONDS = 300


class Cluster(NamedTuple):
    address: str
    scheduler: subprocess.Popen[str]
    workers: list[subprocess.Popen[str]]


@contextmanager
def running(program: str, *arguments: object, log: Path) -> Iterator[subprocess.Popen[str]]:
    """Start a program in a process group of its own, and end that group with the block."""
    with log.open("w") as output:
        process = subprocess.Popen(
            [_PROGRAMS / program, *map(str, arguments)],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            text=True,
            start_new_session=True,
        )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def wait_for(condition: Callable[[], Found | None]) -> Found:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"nothing happened in {_PATIENCE_SECONDS} seconds")
        time.sleep(0.05)
    return found


def joblib_workers(parent: int) -> list[psutil.Process]:
    workers = []
    for child in psutil.Process(parent).children():
        with suppress(psutil.Error):
            if "--process-name" in child.cmdline():
                workers.append(child)
    return workers


def has_ended(process: psutil.Process) -> bool:
    try:
        return bool(process.status() == psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return True


@contextmanager
def dask_cluster(folder: Path) -> Iterator[Cluster]:
    """A scheduler and two workers that nothing restarts. Their logs go to `folder`."""
    contact = folder / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    local += ["--scheduler-file", str(contact)]
    with ExitStack() as stack:

        def start(role: str, log: Path, *options: object) -> subprocess.Popen[str]:
            return stack.enter_context(running("dask", role, *local, *options, log=log))

        scheduler = start("scheduler", folder / "scheduler.log", "--port", 0)
        logs = [folder / f"worker-{number}.log" for number in (1, 2)]
        options = ("--nthreads", 1, "--no-nanny", "--local-directory", folder)
        workers = [start("worker", log, *options) for log in logs]
        wait_for(lambda: all("Registered to" in log.read_text() for log in logs))
        yield Cluster(json.loads(contact.read_text())["address"], scheduler, workers)


def build_command(folder: Path, deals: int, *options: object) -> list[object]:
    places = ["--data", folder / "data", "--reports", folder / "reports"]
    return ["build", *places, "--deals", deals, *options]
