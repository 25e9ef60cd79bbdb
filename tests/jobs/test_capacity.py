"""The default number of workers, on a made-up machine of 64 cores and 256 GB."""

from types import SimpleNamespace

import pytest

from crescent_core.solver import DEEP_NODES, DEFAULT_NODES
from pipeline._jobs import capacity
from pipeline._jobs.workers import Workers

SERVICE = "system.slice/crescent.service"
QUOTA, PERIOD = "cpu.cfs_quota_us", "cpu.cfs_period_us"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    monkeypatch.setattr(capacity, "cpu_count", lambda: 64)
    monkeypatch.setattr(capacity.psutil, "virtual_memory", lambda: SimpleNamespace(total=256e9))
    monkeypatch.setattr(capacity, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(capacity, "_CGROUPS", tmp_path)

    def with_cgroups(membership, files):
        for name, text in {"membership": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    return with_cgroups


@pytest.mark.parametrize(
    ("membership", "files", "jobs"),
    [
        (f"0::/{SERVICE}", {f"{SERVICE}/cpu.max": "max 100000", "memory.max": "max"}, 64),
        (f"0::/{SERVICE}", {f"{SERVICE}/cpu.max": "150000 100000"}, 2),
        (f"0::/{SERVICE}", {f"{SERVICE}/cpu.max": "20000 100000"}, 1),
        (f"0::/{SERVICE}", {f"{SERVICE}/cpu.max": "8 1", "system.slice/cpu.max": "3 1"}, 3),
        (f"0::/{SERVICE}", {f"{SERVICE}/cpu.max": "8 1", "user.slice/cpu.max": "3 1"}, 8),
        (f"0::/{SERVICE}", {f"{SERVICE}/memory.max": 2**31}, 2),
        (f"0::/{SERVICE}", {f"{SERVICE}/memory.max": "max", "system.slice/memory.high": 2**32}, 5),
        ("0::/", {"cpu.max": "4 1", "memory.max": 2**28}, 1),
        ("2:cpu:/\n0::/", {f"cpu/{QUOTA}": -1, f"cpu/{PERIOD}": 100000}, 64),
        ("2:cpu,cpuacct:/a:b", {f"cpu,cpuacct/a:b/{QUOTA}": 6, f"cpu,cpuacct/a:b/{PERIOD}": 2}, 3),
        ("4:memory:/", {"memory/memory.limit_in_bytes": 9223372036854771712}, 64),
        # A container that sees only its own part of the tree, with and without groups inside it.
        ("4:memory:/docker/abc", {"memory/memory.limit_in_bytes": 2**31}, 2),
        ("4:memory:/docker/abc/job", {"memory/job/memory.limit_in_bytes": 2**31}, 2),
    ],
)
def test_the_tightest_limit_of_the_process_and_its_parents_holds(machine, membership, files, jobs):
    machine(membership, files)
    assert capacity.default_jobs(DEFAULT_NODES) == jobs


def test_a_system_without_cgroups_has_a_worker_a_core(machine):
    assert capacity.default_jobs(DEFAULT_NODES) == 64


def test_deep_searches_get_fewer_workers(machine):
    machine("0::/", {"memory.max": 2**32})
    assert capacity.default_jobs(DEFAULT_NODES) == 5
    seen = []
    list(Workers(nodes=DEEP_NODES).map("Testing", seen.append, range(3), 3))
    assert seen == [0, 1, 2], "with room for one worker, the work stays in this process"
