"""These fail when joblib changes the private parts that we lean on."""

import os
import time
from concurrent.futures.process import BrokenProcessPool

import pytest
from joblib.externals import loky

from pipeline._jobs.loky_internals import allow_memory_growth, is_shutdown_error


def process_after_growth(megabytes):
    """The pool looks at a worker's memory after a task, at most once a second."""
    globals()["held"] = b"x" * (megabytes << 20)
    time.sleep(1.1 if megabytes else 0)
    return os.getpid()


@pytest.mark.filterwarnings("ignore:A worker stopped")
@pytest.mark.parametrize(("setup", "processes"), [(allow_memory_growth, 1), (None, 2)])
def test_only_a_worker_that_may_grow_is_not_restarted(setup, processes):
    with loky.ProcessPoolExecutor(1, initializer=setup) as pool:
        seen = {pool.submit(process_after_growth, size).result() for size in (0, 350, 0)}
    assert len(seen) == processes


def test_the_error_of_a_task_that_comes_too_late_is_known():
    pool = loky.ProcessPoolExecutor(1)
    pool.shutdown()
    with pytest.raises(RuntimeError) as late:
        pool.submit(abs, 1)
    assert is_shutdown_error(late.value)
    assert not is_shutdown_error(RuntimeError())


def test_a_dead_worker_raises_the_error_of_the_standard_library():
    assert issubclass(loky.BrokenProcessPool, BrokenProcessPool)
