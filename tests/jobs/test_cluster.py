"""A Dask cluster inside this process. tests/factory/test_scheduler.py has one of real processes."""

import asyncio
import itertools
import threading
import time
from contextlib import closing, nullcontext

import pytest
from distributed import LocalCluster, get_worker
from distributed.core import Status

from crescent_core.errors import InputError
from pipeline._errors import CheckError
from pipeline._jobs import cluster, workers
from pipeline._jobs.workers import Workers


@pytest.fixture
def dask(tmp_path):
    HAS_PAUSED.clear()
    places = {
        "protocol": "tcp",
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
        "local_directory": str(tmp_path),
        # Without a limit, only a test pauses a worker, and nothing wakes it.
        "memory_limit": 0,
    }
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **places) as local:
        yield local


def mapped(dask, function, items):
    return Workers(scheduler=dask.scheduler_address).map("Testing", function, items, 200)


BUSY, ALL_BUSY, HAS_PAUSED = set(), threading.Event(), threading.Event()


def work_until_all_twelve_do(item):
    if item == 0:
        return True
    BUSY.add(get_worker().name)
    if len(BUSY) == 12:
        ALL_BUSY.set()
    return ALL_BUSY.wait(timeout=120)


def refuse_seven(number):
    if number == 7:
        raise InputError("seven")
    return number


def test_workers_that_join_late_get_work(dask, monkeypatch):
    monkeypatch.setattr(cluster, "_ONE_TASK_A_PROCESS", nullcontext())
    results = mapped(dask, work_until_all_twelve_do, range(200))
    with closing(results):
        next(results)
        dask.scale(12)
        assert all(results)


def test_results_come_in_order_up_to_the_error_of_a_task(dask):
    results = mapped(dask, refuse_seven, range(50))
    assert list(itertools.islice(results, 7)) == list(range(7))
    with pytest.raises(InputError, match="seven"):
        next(results)


def pause_at_the_first(number):
    """Pauses its worker, as Dask does when memory runs short, and goes on for a while."""
    if number == 0 and not HAS_PAUSED.is_set():
        HAS_PAUSED.set()
        worker = get_worker()
        asyncio.run_coroutine_threadsafe(worker.heartbeat(), worker.loop.asyncio_loop).result()
        worker.loop.add_callback(setattr, worker, "status", Status.paused)
        time.sleep(2)
    return number


def test_the_deals_of_a_paused_worker_go_to_another(dask):
    # Dask itself moves some of them, but only when the worker has many.
    dask.sync(dask.scheduler.extensions["stealing"].stop)
    dask.scale(2)
    dask.wait_for_workers(2)
    results = mapped(dask, pause_at_the_first, range(20))
    assert list(results) == list(range(20))


def test_a_run_ends_when_its_last_worker_has_paused_and_is_idle(dask, monkeypatch):
    monkeypatch.setattr(cluster, "_NO_WORKER_SECONDS", 1.0)
    results = mapped(dask, pause_at_the_first, range(20))
    assert next(results) == 0
    with pytest.raises(CheckError, match="paused for lack of memory"):
        next(results)


def test_an_endless_input_is_not_read_far_ahead(dask, monkeypatch):
    monkeypatch.setattr(workers, "_MOST_AHEAD", 2)
    numbers = itertools.count()
    with closing(mapped(dask, abs, numbers)) as results:
        assert list(itertools.islice(results, 5)) == list(range(5))
    assert next(numbers) <= 12
