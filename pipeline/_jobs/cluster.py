"""An ordered, streaming map over a Dask cluster, which fails instead of hanging when that is lost.

joblib's Dask back end counts the workers once, so those that join later would stay idle.
"""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from distributed import Client, Future, wait

from crescent_core.errors import InputError, quoted
from pipeline._errors import CheckError

_CONNECT_SECONDS = 10
_NO_WORKER_SECONDS = 60.0
_WATCH_SECONDS = 0.5
# Items travel in parcels of about this much work, and each worker has a few waiting for it.
_PARCEL_SECONDS = 0.3
_LARGEST_PARCEL = 100
_PARCELS_A_THREAD = 3
_GO_ON = "Check that it runs, with this Crescent on every machine, and run the same command again."

_ONE_TASK_A_PROCESS = threading.Lock()


class _Answers(NamedTuple):
    """What a worker made of a parcel. `error` is the task's own, and ended the parcel early."""

    results: list[Any]
    seconds: float
    error: Exception | None


class Cluster:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._threads = 0
        self._stranded: set[str] = set()
        self._counted = float("-inf")
        self._worker_seen = time.monotonic()

    def map(
        self, function: Callable[[Any], Any], items: Iterable[Any], most_ahead: int
    ) -> Iterator[Any]:
        """`function(item)` in the order of the items, with about `most_ahead` of them under way."""
        upcoming, size = iter(items), 1
        sent: deque[tuple[Future[_Answers], list[Any]]] = deque()
        running: set[Future[_Answers]] = set()
        ahead = 0

        def send(parcel: list[Any]) -> tuple[Future[_Answers], list[Any]]:
            with _failures_explained():
                future = self._client.submit(partial(_answer, function, parcel), pure=False)
            running.add(future)
            return future, parcel

        while True:
            running = {future for future in running if not future.done()}
            room = _PARCELS_A_THREAD * max(1, self._count_threads())
            while len(running) < room and ahead < most_ahead:
                parcel = list(islice(upcoming, size))
                if not parcel:
                    break
                sent.append(send(parcel))
                ahead += len(parcel)
            if not sent:
                return
            first, parcel = sent[0]
            if first.key in self._stranded:
                running.discard(first)
                sent[0] = send(parcel)
                continue
            answers = _answers_if_ready(first, running)
            if answers is None:
                continue
            sent.popleft()
            yield from answers.results
            if answers.error:
                raise answers.error
            count = len(parcel)
            ahead -= count
            fitting = int(count * _PARCEL_SECONDS / max(answers.seconds, 1e-6))
            size = max(1, min(fitting, 2 * count, _LARGEST_PARCEL))

    def _count_threads(self) -> int:
        """The threads that can work at the moment. It fails after a long time without any."""
        if time.monotonic() - self._counted < _WATCH_SECONDS:
            return self._threads
        try:
            workers = self._ask("identity", n_workers=-1)["workers"]
            paused = [address for address, worker in workers.items() if _is_paused(worker)]
            self._stranded = set().union(*self._ask("processing", workers=paused).values())
            self._threads = sum(workers[address]["nthreads"] for address in workers.keys() - paused)
            cause = "its workers have paused for lack of memory" if paused else "it has no workers"
        except Exception:  # Dask has many errors for a lost connection, and they all mean this.
            self._threads, cause = 0, "its scheduler does not answer"
        self._counted = time.monotonic()
        if self._threads:
            self._worker_seen = self._counted
        elif self._counted - self._worker_seen > _NO_WORKER_SECONDS:
            raise _failure(cause)
        return self._threads

    def _ask(self, question: str, **arguments: object) -> Any:
        """The client's own methods would wait for a lost scheduler without end."""
        ask = getattr(self._client.scheduler, question)
        return self._client.sync(ask, callback_timeout=_CONNECT_SECONDS, **arguments)


def _is_paused(worker: dict[str, Any]) -> bool:
    """Short of memory, a worker starts no task, but holds on to those that it was given.

    One that is still in a search does not count, since the end of that frees its memory.
    """
    return worker["status"] == "paused" and not worker["metrics"]["task_counts"].get("executing")


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    # Dask logs tracebacks for the faults that become one clear message here.
    for name in ("distributed", "distributed.client", "tornado.application"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = _Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"no Dask scheduler answers at {quoted(address, 80)}: {error}") from None
    with closing(client):
        yield Cluster(client)


class _Client(Client):
    def __del__(self) -> None:
        """Dask's finalizer holds up the exit for a long time if the client never connected."""


def _answer(function: Callable[[Any], Any], parcel: list[Any]) -> _Answers:
    """Sent with its arguments bound, or Dask would look in the parcel for tasks of its own."""
    results, failure = [], None
    # A Dask worker may have many threads, but the memory limit is for one search a process.
    with _ONE_TASK_A_PROCESS:
        start = time.monotonic()
        try:
            for item in parcel:
                results.append(function(item))
        except Exception as error:
            failure = error
        return _Answers(results, time.monotonic() - start, failure)


def _answers_if_ready(first: Future[_Answers], running: set[Future[_Answers]]) -> _Answers | None:
    """Waits a moment at most. A finished parcel is done again if its worker dies meanwhile."""
    with _failures_explained(), suppress(TimeoutError):
        if first.done():
            return first.result(timeout=_CONNECT_SECONDS)
        with first.client.as_current():
            wait({first, *running}, timeout=_WATCH_SECONDS, return_when="FIRST_COMPLETED")
    return None


@contextmanager
def _failures_explained() -> Iterator[None]:
    """Dask's own errors, such as a task that keeps killing its worker."""
    try:
        yield
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise _failure(cause or type(error).__name__) from None


def _failure(cause: str) -> CheckError:
    return CheckError(f"the Dask cluster failed: {cause}. {_GO_ON}")
