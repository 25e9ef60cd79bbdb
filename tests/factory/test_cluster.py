"""One real Dask scheduler and two workers, which the test takes away one by one."""

import socket

import pytest

from benchmarks.processes import dask_cluster
from benchmarks.stored_rows import stored_rows
from pipeline._errors import CheckError
from pipeline._factory import tasks
from pipeline._jobs import cluster
from pipeline._jobs.progress import Progress
from pipeline._jobs.workers import Workers
from tests.factory.stores import NIGHT, sources


def test_a_run_outlives_a_worker_and_fails_cleanly_without_any(
    crescent, data, unbroken, graded, tmp_path, monkeypatch
):
    with dask_cluster(tmp_path) as dask:
        advance = Progress.advance

        def kill_on_first_result(progress, deals=1):
            dask.workers[0].kill()
            advance(progress, deals)

        monkeypatch.setattr(Progress, "advance", kill_on_first_result)
        crescent("build --deals 24 --scheduler", dask.address)
        assert dask.workers[0].wait(timeout=60) < 0
        rows = stored_rows(data)

        crescent(f"{NIGHT} --deals 2 --scheduler", dask.address)
        assert graded == []  # one worker is still a cluster: nothing was graded here

        monkeypatch.setattr(cluster, "_NO_WORKER_SECONDS", 1.0)
        dask.workers[1].kill()
        assert "no workers" in crescent("build --deals 28 --scheduler", dask.address, status=1).err
        results = Workers(scheduler=dask.address).map(abs, range(4))
        monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 1)
        monkeypatch.setattr(cluster._WatchedBackend, "start_call", killing(dask.scheduler))
        with pytest.raises(CheckError, match="the Dask cluster failed"):
            next(results)
    assert rows == stored_rows(unbroken("build --deals 24"))
    assert sources(data) == ["seed-1", "night-2027-01-05"]


def killing(scheduler, start_call=cluster._WatchedBackend.start_call):
    def start_then_kill(backend):
        start_call(backend)
        scheduler.kill()

    return start_then_kill


def test_an_address_where_nothing_answers_is_refused_before_writing(crescent, data, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert "no Dask scheduler" in crescent("build --scheduler", address, status=2).err
    assert not data.exists()


def test_a_worker_with_another_crescent_refuses_its_task():
    with pytest.raises(CheckError, match="same Crescent"):
        tasks.measure_board(tasks.Effort(4, 1, versions="solver 0"), "")
