"""The lock of a data folder. The operating system holds it, so it ends with its process."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from crescent_core.errors import InputError
from pipeline._store.layout import Layout


@contextmanager
def locked(layout: Layout) -> Iterator[None]:
    lock = FileLock(layout.lock, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"another run is writing to {layout.root} and holds its lock. "
            "Wait for it to end, or choose another --data."
        ) from None
    try:
        yield
    finally:
        lock.release()
