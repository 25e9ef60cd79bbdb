"""An ordered, streaming map over local processes, which outlives the death of one of them."""

import logging
import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, islice
from multiprocessing import resource_tracker
from typing import Any

from joblib import Parallel, delayed

from crescent_core.errors import InputError
from pipeline._errors import CheckError
from pipeline._messages import tell

_MAX_DEATHS_IN_A_ROW = 3
_PARENT_CHECK_SECONDS = 0.2
# joblib has one pool for all threads, and whichever stops early would kill the others' work.
_POOL = threading.RLock()


def map_in_processes(
    function: Callable[[Any], Any], items: Iterable[Any], processes: int, most_ahead: int
) -> Generator[Any, None, None]:
    """`function(item)` in the order of the items, with at most `most_ahead` of them under way."""
    upcoming, waiting, deaths = iter(items), deque[Any](), 0
    task = delayed(partial(_result_or_refusal, function))
    setup = {"initializer": _prepare_worker, "initargs": (os.getpid(),)}

    def fed() -> Iterator[Any]:
        """New items, each kept in `waiting` until its result is out."""
        for item in upcoming:
            waiting.append(item)
            yield item
            if len(waiting) >= most_ahead:
                return

    logging.getLogger("concurrent.futures").addFilter(_is_not_about_cancelling)
    waiting += islice(upcoming, 1)
    while waiting:
        parallel = Parallel(processes, backend="loky", return_as="generator", **setup)
        try:
            with _POOL, parallel, ExitStack() as stack:
                with _ctrl_c_held_back():
                    results = parallel(map(task, chain(list(waiting), fed())))
                    stack.callback(_cancel, results)
                for result in results:
                    if isinstance(result, InputError):
                        raise result
                    waiting.popleft()
                    deaths = 0
                    yield result
            waiting += islice(upcoming, 1)
        except BrokenProcessPool:
            deaths += 1
            if deaths >= _MAX_DEATHS_IN_A_ROW:
                cause = f"a worker died {deaths} times in a row, perhaps for lack of memory"
                raise CheckError(f"{cause}. Try fewer --jobs.") from None
            tell("A worker died. Its deals go to a new one.")


def _result_or_refusal(function: Callable[[Any], Any], item: Any) -> Any:
    """joblib would raise it at once, and drop the results of the items before it."""
    try:
        return function(item)
    except InputError as error:
        return error


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Workers started here inherit the mask, so Ctrl-C gives no traceback while they load."""
    # Starting a tracker unblocks the signal, so it goes first. joblib's own came with its pool.
    resource_tracker.ensure_running()
    with ExitStack() as stack:
        # The mask is this thread's alone: a library's thread could still take the signal for us.
        if threading.current_thread() is threading.main_thread():
            later = stack.enter_context(ExitStack())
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
    return "after shutdown" not in str(record.exc_info)


def _prepare_worker(parent: int) -> None:
    # Ctrl-C reaches the whole process group. The parent answers it, and stops its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _exit_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(_PARENT_CHECK_SECONDS)
    os._exit(1)
