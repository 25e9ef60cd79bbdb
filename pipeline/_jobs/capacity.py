"""How many workers fit this machine, and the limits that a container or a service has on it."""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil
from joblib import cpu_count

_MEMBERSHIP, _CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# Version 2 of cgroups has the first two, and version 1 the last.
_MEMORY_FILES = ("memory.max", "memory.high", "memory.limit_in_bytes")

# In bytes. A search grows with its budget, until it meets the solver's own bound on memory.
_PROCESS, _NODE, _LARGEST_WORKER = 300e6, 200, 4e9


def default_jobs(nodes: int) -> int:
    """One worker a core, or fewer if searches of that many nodes would not fit in memory."""
    cores, memory = cpu_count(), psutil.virtual_memory().total
    for group in _own_cgroups():
        # Microseconds of work, and the period in which they may be used.
        match _numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"):
            case [quota, period]:
                cores = min(cores, math.ceil(quota / period))
        memory = min([memory, *_numbers(group, *_MEMORY_FILES)])
    worker = min(_PROCESS + _NODE * nodes, _LARGEST_WORKER)
    return max(1, min(cores, int((memory - _PROCESS) / worker)))


def _own_cgroups() -> Iterator[Path]:
    """Those of this process and all above them, since the limits of each one hold."""
    with suppress(OSError):
        for line in _MEMBERSHIP.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            top, names = _CGROUPS / controllers, path.split("/")[1:]
            # In a container the path may be the host's, while the tree starts further down.
            while names and not top.joinpath(*names).is_dir():
                names.pop(0)
            for depth in range(len(names) + 1):
                yield top.joinpath(*names[:depth])


def _numbers(group: Path, *files: str) -> list[int]:
    """What those of the files say that exist. "max" and -1 mean no limit, and are left out."""
    words = []
    for name in files:
        with suppress(OSError):
            words += (group / name).read_text().split()
    return [int(word) for word in words if word.isdigit()]
