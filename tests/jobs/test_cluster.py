"""A Dask cluster inside this process. tests/factory/test_scheduler.py has one of real processes."""

import itertools
import threading
from contextlib import closing, nullcontext

import pytest
from distributed import LocalCluster, get_worker

from crescent_core.errors import InputError
from pipeline._jobs import cluster, workers
from pipeline._jobs.workers import Workers


@pytest.fixture
def dask(tmp_path):
    places = {
        "protocol": "tcp",
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
        "local_directory": str(tmp_path),
    }
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **places) as local:
        yield local


BUSY, ALL_BUSY = set(), threading.Event()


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
    results = Workers(scheduler=dask.scheduler_address).map(work_until_all_twelve_do, range(200))
    with closing(results):
        next(results)
        dask.scale(12)
        assert all(results)


def test_results_come_in_order_up_to_the_error_of_a_task(dask):
    results = Workers(scheduler=dask.scheduler_address).map(refuse_seven, range(50))
    assert list(itertools.islice(results, 7)) == list(range(7))
    with pytest.raises(InputError, match="seven"):
        next(results)


def test_an_endless_input_is_not_read_far_ahead(dask, monkeypatch):
    monkeypatch.setattr(workers, "_MAX_AHEAD", 2)
    numbers = itertools.count()
    with closing(Workers(scheduler=dask.scheduler_address).map(abs, numbers)) as results:
        assert list(itertools.islice(results, 5)) == list(range(5))
    assert next(numbers) <= 12
