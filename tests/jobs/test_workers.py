import itertools
import os
import signal
import threading
import time
from contextlib import closing

import pytest

from pipeline._errors import CheckError
from pipeline._jobs import workers
from pipeline._jobs.workers import Workers


def mapped(jobs, function, items, count):
    return Workers(jobs, slow=True).map("Testing", function, items, count)


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("count", [0, 1, 50])
def test_results_come_in_order(jobs, count, monkeypatch):
    monkeypatch.setattr(workers, "_MOST_AHEAD", 7)
    assert list(mapped(jobs, str, range(count), count)) == [str(n) for n in range(count)]


def test_an_endless_input_is_not_read_far_ahead_of_a_slow_consumer(monkeypatch):
    monkeypatch.setattr(workers, "_MOST_AHEAD", 10)
    numbers = itertools.count()
    with closing(mapped(2, abs, numbers, 1000)) as results:
        assert next(results) == 0
        time.sleep(0.3)
    assert next(numbers) <= 12


def test_a_task_that_always_kills_its_worker_ends_the_run():
    with pytest.raises(CheckError, match="died 3 times"):
        list(mapped(2, os._exit, [1, 1], 2))


@pytest.fixture
def ctrl_c_interrupts():
    """A shell starts a job in the background with that signal ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_as_the_workers_start_prints_nothing(ctrl_c_interrupts, monkeypatch, capfd):
    """It is a race, which joblib 1.6.0 loses about one time in four."""

    def interrupted():
        yield 60
        signal.raise_signal(signal.SIGINT)
        yield from [60] * 9

    failures = []
    monkeypatch.setattr(threading, "excepthook", failures.append)
    for _ in range(10):
        with pytest.raises(KeyboardInterrupt):
            list(mapped(2, time.sleep, interrupted(), 10))
    assert (failures, capfd.readouterr().err) == ([], "")
