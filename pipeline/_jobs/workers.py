"""An ordered, streaming parallel map that outlives the death of a worker."""

import logging
import os
import signal
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from itertools import chain, islice
from multiprocessing import resource_tracker
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed
from joblib.externals.loky import BrokenProcessPool
from joblib.externals.loky.backend import resource_tracker as loky_resource_tracker
from joblib.externals.loky.process_executor import ShutdownExecutorError

from crescent_core.errors import InputError
from pipeline._errors import CheckError
from pipeline._jobs.worker_process import prepare_worker
from pipeline._messages import tell

Item = TypeVar("Item")
Result = TypeVar("Result")

# joblib runs ahead of a slow consumer without limit, so we stop feeding it at this many items.
_MAX_AHEAD = 20_000
_MAX_DEATHS_IN_A_ROW = 3


@dataclass(frozen=True)
class Workers:
    """`jobs` local processes (None for one a core), or else the workers of a Dask scheduler."""

    jobs: int | None = None
    scheduler: str | None = None

    def map(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        warm_up: Callable[[], object] | None = None,
    ) -> Generator[Result, None, None]:
        """Yield `function(item)` in the order of the items. Closing the generator stops the work.

        `warm_up` runs here before local workers start, so that they do not all compile at once.
        One job, or one item, runs in this process.
        """
        upcoming = iter(items)
        waiting = deque(islice(upcoming, self.jobs or cpu_count()))
        if len(waiting) <= 1 and not self.scheduler:
            yield from map(function, chain(waiting, upcoming))
            return
        if warm_up and not self.scheduler:
            warm_up()
        deaths = 0
        with self._options(processes=len(waiting)) as options:
            while waiting:
                tasks = map(delayed(function), _feed(waiting, upcoming))
                try:
                    with _running(Parallel(return_as="generator", **options), tasks) as results:
                        for result in results:
                            waiting.popleft()
                            deaths = 0
                            yield result
                except BrokenProcessPool:
                    deaths += 1
                    _report_death(deaths)
                if not waiting:
                    waiting.extend(islice(upcoming, 1))

    def require_reachable(self) -> None:
        """Refuse a wrong scheduler now, before anything is written."""
        with self._options(processes=1):
            return

    def _options(self, processes: int) -> AbstractContextManager[dict[str, Any]]:
        if not self.scheduler:
            setup = {"initializer": prepare_worker, "initargs": (os.getpid(),)}
            return nullcontext({"backend": "loky", "n_jobs": processes, **setup})
        try:
            from pipeline._jobs.cluster import cluster_options
        except ModuleNotFoundError:
            raise InputError(
                "--scheduler needs Dask: in Crescent's folder, run pip install '.[dask]'"
            ) from None
        return cluster_options(self.scheduler)


def _feed(waiting: deque[Item], upcoming: Iterator[Item]) -> Iterator[Item]:
    """The items still unanswered, then new ones, each kept in `waiting` until its result is out."""

    def new_items() -> Iterator[Item]:
        for item in upcoming:
            waiting.append(item)
            yield item
            if len(waiting) >= _MAX_AHEAD:
                return

    return chain(list(waiting), new_items())


@contextmanager
def _running(parallel: Parallel, tasks: Iterable[Any]) -> Iterator[Iterator[Any]]:
    logging.getLogger("concurrent.futures").addFilter(_is_not_about_cancelling)
    with ExitStack() as stack:
        with _ctrl_c_held_back():
            results = parallel(tasks)
            stack.callback(_cancel, results)
        yield results


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Workers started here inherit the mask, so Ctrl-C gives no traceback while they load."""
    # Starting a tracker unblocks the signal, so they go first.
    resource_tracker.ensure_running()
    loky_resource_tracker.ensure_running()
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _cancel(results: Generator[Any, None, None]) -> None:
    # joblib warns of the tasks that it cancels, which is just what was asked of it.
    with warnings.catch_warnings(action="ignore"):
        results.close()


def _is_not_about_cancelling(record: logging.LogRecord) -> bool:
    """A task that joblib submits in the moment of cancelling logs a harmless traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], ShutdownExecutorError))


def _report_death(deaths: int) -> None:
    if deaths >= _MAX_DEATHS_IN_A_ROW:
        raise CheckError(
            f"a worker died {deaths} times in a row, perhaps for lack of memory. Try fewer --jobs."
        ) from None
    tell("A worker died. Its deals go to a new one.")
