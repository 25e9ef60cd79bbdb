"""Faults that need real processes. benchmarks/factory_faults.py runs them at full size."""

import os
import signal

import pytest

from tests.factory.stores import file_bytes
from tests.support.processes import build_command, has_ended, joblib_workers, running, wait_for
from tests.support.stored_rows import stored_rows

ENDLESS = 1_000_000


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log"


@pytest.fixture
def start_build(tmp_path, log):
    return lambda deals, jobs: running(
        "crescent", *build_command(tmp_path, deals, "--jobs", jobs), log=log
    )


def test_a_killed_run_leaves_no_workers_and_no_lock_and_keeps_its_work(
    crescent, data, start_build, graded, unbroken
):
    work = data / "work" / "seed-1.jsonl"
    with start_build(ENDLESS, jobs=2) as process:
        wait_for(lambda: work.exists() and work.read_bytes().count(b"\n") > 8)
        assert "another run is writing" in crescent("build --deals 12", status=2).err
        workers = joblib_workers(process.pid)
        assert len(workers) == 2
        process.kill()
        process.wait()
        wait_for(lambda: all(map(has_ended, workers)))
    crescent("build --deals 12")
    assert len(graded) <= 4
    assert file_bytes(data) == file_bytes(unbroken("build --deals 12"))


@pytest.mark.parametrize(("stop", "jobs"), [(signal.SIGINT, 2), (signal.SIGTERM, 1)])
def test_a_signal_to_the_group_says_how_to_go_on(
    crescent, data, start_build, log, unbroken, stop, jobs
):
    with start_build(ENDLESS, jobs) as process:
        wait_for((data / "work" / "unfinished.json").exists)
        wait_for(lambda: jobs == 1 or joblib_workers(process.pid))
        os.killpg(process.pid, stop)
        assert process.wait(timeout=120) == 128 + stop
    assert "run the same command again to continue" in log.read_text()
    assert "Traceback" not in log.read_text()
    crescent("build --deals 12")
    assert stored_rows(data) == stored_rows(unbroken("build --deals 12"))


def test_two_workers_give_the_files_of_one_even_if_one_is_killed(data, unbroken, start_build, log):
    with start_build(8, jobs=2) as process:
        wait_for(lambda: joblib_workers(process.pid))[0].kill()
        assert process.wait(timeout=300) == 0
    assert "A worker died" in log.read_text()
    assert file_bytes(data) == file_bytes(unbroken("build --deals 8"))
