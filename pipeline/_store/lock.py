"""The lock of a data folder. The operating system holds it, so it ends with its process."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from crescent_core.errors import InputError
from pipeline._store.layout import Layout

# In seconds: long enough for `is_held` to let go, even on a busy machine.
_PATIENCE = 1.0


@contextmanager
def locked(layout: Layout) -> Iterator[None]:
    lock = FileLock(layout.lock, timeout=_PATIENCE)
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


def is_held(data: Path) -> bool:
    """Whether a run is at work. Asking writes nothing, and turns no run away."""
    try:
        import fcntl

        with Layout(data).lock.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except (OSError, ImportError):
        pass
    return False
