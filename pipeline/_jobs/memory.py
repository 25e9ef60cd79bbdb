"""Work in a process of its own, for libraries that would take all memory on a small input."""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryFile
from typing import TypeVar, cast

import psutil

Result = TypeVar("Result")

_WATCH_SECONDS = 0.01
_WORKER = "import pickle, sys; pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)"


def within_memory(work: Callable[[], Result], most_bytes: int) -> Result:
    """Raises `MemoryError` past the limit, and `ChildProcessError` if the work raises anything."""
    with TemporaryFile() as task, TemporaryFile() as answer:
        pickle.dump(work, task)
        task.seek(0)
        with subprocess.Popen(
            [sys.executable, "-P", "-c", _WORKER],
            stdin=task,
            stdout=answer,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        ) as worker:
            try:
                with suppress(psutil.ZombieProcess):
                    memory = psutil.Process(worker.pid).memory_info
                    while worker.poll() is None and memory().rss <= most_bytes:
                        time.sleep(_WATCH_SECONDS)
            finally:
                worker.kill()
        # A library that is refused memory ends its process by a signal too.
        if worker.returncode:
            raise MemoryError if worker.returncode < 0 else ChildProcessError
        answer.seek(0)
        return cast(Result, pickle.load(answer))
