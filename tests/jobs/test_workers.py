import itertools
import os
import time
from contextlib import closing

import pytest

from pipeline._errors import CheckError
from pipeline._jobs import workers
from pipeline._jobs.workers import Workers


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("count", [0, 1, 50])
def test_results_come_in_order(jobs, count, monkeypatch):
    monkeypatch.setattr(workers, "_MAX_AHEAD", 7)
    assert list(Workers(jobs).map(str, range(count))) == [str(n) for n in range(count)]


def test_an_endless_input_is_not_read_far_ahead_of_a_slow_consumer(monkeypatch):
    monkeypatch.setattr(workers, "_MAX_AHEAD", 10)
    numbers = itertools.count()
    with closing(Workers(2).map(abs, numbers)) as results:
        assert next(results) == 0
        time.sleep(0.3)
    assert next(numbers) <= 12


def test_a_task_that_always_kills_its_worker_ends_the_run():
    with pytest.raises(CheckError, match="died 3 times"):
        list(Workers(2).map(os._exit, [1, 1]))
