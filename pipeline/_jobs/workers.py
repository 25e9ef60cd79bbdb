"""An ordered, streaming parallel map that outlives the death of a worker."""

import logging
import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from multiprocessing import resource_tracker
from typing import TYPE_CHECKING, Any, TypeVar

from joblib import Parallel, delayed

from crescent_core.errors import InputError
from crescent_core.solver import DEFAULT_NODES
from pipeline._errors import CheckError
from pipeline._messages import tell

from . import loky_internals
from .capacity import default_jobs
from .stops import require_time_left

if TYPE_CHECKING:
    from .cluster import Cluster

Item = TypeVar("Item")
Result = TypeVar("Result")

# Workers would run ahead of a slow consumer without limit, so they get at most this many items.
_MAX_AHEAD = 20_000
_MAX_DEATHS_IN_A_ROW = 3
# joblib has one pool for all threads, and whichever stops early would kill the others' work.
_POOL = threading.RLock()

_PARENT_CHECK_SECONDS = 0.2


@dataclass(frozen=True)
class Workers:
    """`jobs` local processes (None for as many as fit), or else the workers of a Dask scheduler."""

    jobs: int | None = None
    scheduler: str | None = None

    def map(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        warm_up: Callable[[], object] | None = None,
        nodes: int = DEFAULT_NODES,
    ) -> Generator[Result, None, None]:
        """Yield `function(item)` in the order of the items. Closing the generator stops the work.

        `warm_up` runs here before local workers start, so that they do not all compile at once.
        `nodes` is the budget of a search, which tells how much memory a worker needs.
        One job, or one item, runs in this process.
        """
        results: Iterator[Result]
        upcoming = iter(items)
        with ExitStack() as stack:
            if self.scheduler:
                cluster = stack.enter_context(_connected(self.scheduler))
                results = cluster.map(function, upcoming, _MAX_AHEAD)
            elif len(waiting := deque(islice(upcoming, self.jobs or default_jobs(nodes)))) <= 1:
                results = map(function, chain(waiting, upcoming))
            else:
                if warm_up:
                    warm_up()
                stack.enter_context(_POOL)
                results = stack.enter_context(closing(_in_processes(function, waiting, upcoming)))
            for result in results:
                yield result
                require_time_left()

    def require_reachable(self) -> None:
        """Refuse a wrong scheduler now, before anything is written."""
        if self.scheduler:
            with _connected(self.scheduler):
                return


def _connected(scheduler: str) -> AbstractContextManager["Cluster"]:
    try:
        from .cluster import connected
    except ModuleNotFoundError:
        raise InputError(
            "--scheduler needs Dask: in Crescent's folder, run pip install '.[dask]'"
        ) from None
    return connected(scheduler)


def _in_processes(
    function: Callable[[Item], Result], waiting: deque[Item], upcoming: Iterator[Item]
) -> Generator[Result, None, None]:
    """Starts a process for each of the items that are waiting."""
    processes, deaths = len(waiting), 0
    setup = {"initializer": prepare_worker, "initargs": (os.getpid(),)}
    task = delayed(partial(_result_or_refusal, function))
    logging.getLogger("concurrent.futures").addFilter(_is_not_about_cancelling)
    while waiting:
        parallel = Parallel(processes, backend="loky", return_as="generator", **setup)
        try:
            with ExitStack() as stack:
                with _ctrl_c_held_back():
                    results = parallel(map(task, chain(list(waiting), _feed(waiting, upcoming))))
                    stack.callback(_cancel, results)
                for result in results:
                    if isinstance(result, InputError):
                        raise result
                    waiting.popleft()
                    deaths = 0
                    yield result
        except BrokenProcessPool:
            deaths += 1
            if deaths >= _MAX_DEATHS_IN_A_ROW:
                cause = f"a worker died {deaths} times in a row, perhaps for lack of memory"
                raise CheckError(f"{cause}. Try fewer --jobs.") from None
            tell("A worker died. Its deals go to a new one.")
        if not waiting:
            waiting.extend(islice(upcoming, 1))


def _result_or_refusal(function: Callable[[Item], Result], item: Item) -> Result | InputError:
    """joblib would raise it at once, and drop the results of the items before it."""
    try:
        return function(item)
    except InputError as error:
        return error


def _feed(waiting: deque[Item], upcoming: Iterator[Item]) -> Iterator[Item]:
    """New items, each kept in `waiting` until its result is out."""
    for item in upcoming:
        waiting.append(item)
        yield item
        if len(waiting) >= _MAX_AHEAD:
            return


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Workers started here inherit the mask, so Ctrl-C gives no traceback while they load."""
    # Starting a tracker unblocks the signal, so they go first.
    resource_tracker.ensure_running()
    loky_internals.start_resource_tracker()
    with ExitStack() as stack:
        # The mask is this thread's alone: a library's thread could still take the signal for us.
        if threading.current_thread() is threading.main_thread():
            later = ExitStack()
            stack.callback(later.close)
            handler = signal.signal(
                signal.SIGINT, lambda number, _: later.callback(signal.raise_signal, number)
            )
            stack.callback(signal.signal, signal.SIGINT, handler or signal.SIG_DFL)
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


def _cancel(results: Generator[Any, None, None]) -> None:
    # joblib warns of the tasks that it cancels, which is just what was asked of it.
    with warnings.catch_warnings(action="ignore"):
        results.close()


def _is_not_about_cancelling(record: logging.LogRecord) -> bool:
    """A task that joblib submits in the moment of cancelling logs a harmless traceback."""
    return not (record.exc_info and loky_internals.is_shutdown_error(record.exc_info[1]))


def prepare_worker(parent: int) -> None:
    # Ctrl-C reaches the whole process group. The parent answers it, and stops its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    loky_internals.allow_memory_growth()
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _exit_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(_PARENT_CHECK_SECONDS)
    os._exit(1)
