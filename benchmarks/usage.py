"""Time and memory that one `crescent` command takes, with its workers. Linux only."""

import re
import resource
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.support.processes import joblib_workers, running

_SAMPLE_SECONDS = 0.2


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    main_megabytes: float
    worker_megabytes: float

    def __str__(self) -> str:
        worker = f", largest worker {self.worker_megabytes:.0f} MB" if self.worker_megabytes else ""
        return (
            f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU, "
            f"main process {self.main_megabytes:.0f} MB{worker}"
        )


def measure_command(*arguments: object, log: Path) -> Usage:
    started, cpu_before = time.monotonic(), children_cpu_seconds()
    main = worker = 0.0
    with running("crescent", *arguments, log=log) as process:
        while process.returncode is None:
            with suppress(psutil.Error):
                main = max(main, _peak_megabytes(process.pid))
                peaks = [_peak_megabytes(each.pid) for each in joblib_workers(process.pid)]
                worker = max([worker, *peaks])
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SAMPLE_SECONDS)
    if process.returncode:
        raise SystemExit(f"crescent {arguments[0]} failed:\n{log.read_text()}")
    return Usage(time.monotonic() - started, children_cpu_seconds() - cpu_before, main, worker)


def folder_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def children_cpu_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def _peak_megabytes(pid: int) -> float:
    """The kernel's own high-water mark of resident memory, so no peak falls between samples."""
    with suppress(OSError):
        if found := re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text()):
            return int(found[1]) * 1024 / 1e6
    return 0.0
