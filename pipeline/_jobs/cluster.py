"""joblib's Dask back end, made to fail instead of hanging when the cluster is lost."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any

from distributed import Client
from joblib._dask import DaskDistributedBackend

from crescent_core.errors import InputError, quoted
from pipeline._errors import CheckError

_CONNECT_SECONDS = 10
_NO_WORKER_SECONDS = 60.0
_WATCH_SECONDS = 0.5
_GO_ON = "Check that it runs, with this Crescent on every machine, and run the same command again."

_Callback = Callable[[Any], None]
_ONE_TASK_A_PROCESS = threading.Lock()


@contextmanager
def cluster_options(address: str) -> Iterator[dict[str, Any]]:
    """Connect, and yield the arguments that send a `joblib.Parallel` to the cluster."""
    # Dask logs tracebacks for the faults that become one clear message here.
    for name in ("distributed", "distributed.client", "tornado.application"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = _Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"no Dask scheduler answers at {quoted(address, 80)}: {error}") from None
    backend = _WatchedBackend(client)
    threading.Thread(target=backend.watch, daemon=True).start()
    try:
        yield {"backend": backend, "n_jobs": -1}
    finally:
        backend.done.set()
        client.close()


class _Client(Client):
    def __del__(self) -> None:
        """Dask's finalizer holds up the exit for a long time if the client never connected."""


class _WatchedBackend(DaskDistributedBackend):  # type: ignore[misc]
    def __init__(self, client: Client) -> None:
        super().__init__(client=client)
        self.done = threading.Event()
        self._unanswered: set[_Callback] = set()

    def effective_n_jobs(self, n_jobs: int) -> int:
        # Told of one worker, joblib would do the work in this process instead.
        return max(2, sum(self.client.nthreads().values()))

    def get_nested_backend(self) -> tuple[None, None]:
        return None, None

    def submit(self, func: Any, callback: _Callback) -> Future[Any]:
        func.items = [(_alone, (task, *args), kwargs) for task, args, kwargs in func.items]
        self._unanswered.add(callback)
        future: Future[Any] = super().submit(func, callback)
        future.add_done_callback(lambda _: self._answered(future, callback))
        return future

    def retrieve_result_callback(self, out: Any) -> Any:
        if isinstance(out, BaseException):
            cause = str(out).strip().partition("\n")[0].rstrip(".") or type(out).__name__
            raise CheckError(f"the Dask cluster failed: {cause}. {_GO_ON}")
        return super().retrieve_result_callback(out)

    def watch(self) -> None:
        """Fail the tasks once the scheduler is gone, or has had no worker for a long time."""
        worker_seen = time.monotonic()
        while not self.done.wait(_WATCH_SECONDS):
            try:
                if self.client.sync(
                    self.client.scheduler.ncores, callback_timeout=_CONNECT_SECONDS
                ):
                    worker_seen = time.monotonic()
                cause = "it has no workers"
            except Exception:  # Dask has many errors for a lost connection, and they all mean this.
                cause = "its scheduler does not answer"
            if time.monotonic() - worker_seen > _NO_WORKER_SECONDS:
                for callback in self._unanswered.copy():
                    callback(ConnectionError(cause))

    def _answered(self, future: Future[Any], callback: _Callback) -> None:
        self._unanswered.discard(callback)
        # joblib's own back end never passes on an error of Dask's, such as a task that keeps
        # killing its worker.
        if error := future.exception():
            callback(error)


def _alone(task: Callable[..., Any], *args: Any) -> Any:
    """A Dask worker may have many threads, but the memory limit is for one search a process."""
    with _ONE_TASK_A_PROCESS:
        return task(*args)
