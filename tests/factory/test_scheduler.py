"""One real Dask scheduler and two workers, which the test takes away one by one."""

import importlib
import socket

import pytest

from pipeline._errors import CheckError
from pipeline._factory import orders
from pipeline._factory.packer import Packer
from pipeline._jobs import cluster
from pipeline._jobs.workers import Workers
from tests.factory.stores import NIGHT, sources
from tests.support.processes import dask_cluster
from tests.support.stored_rows import stored_rows


def after_each_call(monkeypatch, owner, method, action):
    original = getattr(owner, method)

    def call_then_act(*arguments):
        result = original(*arguments)
        action()
        return result

    monkeypatch.setattr(owner, method, call_then_act)


def test_a_run_outlives_a_worker_and_never_hangs_on_a_broken_cluster(
    crescent, data, unbroken, graded, tmp_path, monkeypatch
):
    with dask_cluster(tmp_path) as dask:
        # A worker dies in the middle of a run.
        after_each_call(monkeypatch, Packer, "place", dask.workers[0].kill)
        crescent("build --deals 12 --scheduler", dask.address)
        assert dask.workers[0].wait(timeout=60) < 0

        # One worker is still a cluster: nothing is graded in this process.
        crescent(f"{NIGHT} --deals 4 --scheduler", dask.address)
        assert graded == []
        rows = stored_rows(data)

        # The cluster lacks the code that it is asked to run.
        (tmp_path / "only_here.py").write_text("def task(item): return item")
        monkeypatch.syspath_prepend(tmp_path)
        task = importlib.import_module("only_here").task
        with pytest.raises(CheckError, match="on every machine"):
            next(Workers(scheduler=dask.address).map("Testing", task, range(4), 4))

        # The last worker dies, and then the scheduler.
        monkeypatch.setattr(cluster, "_NO_WORKER_SECONDS", 1.0)
        dask.workers[1].kill()
        assert "no workers" in crescent("build --deals 16 --scheduler", dask.address, status=1).err

        def kill_the_scheduler():
            dask.scheduler.kill()
            # Only now, since a busy machine may take longer to connect.
            monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 1)

        after_each_call(monkeypatch, cluster.Cluster, "map", kill_the_scheduler)
        assert "failed" in crescent("build --deals 16 --scheduler", dask.address, status=1).err
    assert rows == stored_rows(unbroken("build --deals 12", f"{NIGHT} --deals 4"))
    assert all(row["aim"] for row in rows[0]["hard"])
    assert sources(data) == ["seed-1", "night-2027-01-05"]


def test_an_address_where_nothing_answers_is_refused_before_writing(crescent, data, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert "no Dask scheduler" in crescent("build --scheduler", address, status=2).err
    assert not data.exists()


def test_a_worker_with_another_crescent_refuses_its_task():
    with pytest.raises(CheckError, match="same Crescent"):
        orders.carry_out(orders.Effort(None, 1, None, versions="solver 0"), None)
