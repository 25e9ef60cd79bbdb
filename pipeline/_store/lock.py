"""The lock of a data folder. The operating system holds it, so it ends with its process."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from crescent_core.errors import InputError

from .layout import Layout

# In seconds: long enough for `is_held` to let go, even on a busy machine.
_PATIENCE = 1.0


class BusyError(InputError):
    """Another run holds the folder."""


@contextmanager
def locked(layout: Layout) -> Iterator[None]:
    try:
        held = FileLock(layout.lock, timeout=_PATIENCE).acquire()
    except Timeout:
        raise BusyError(
            f"another run is writing to {layout.root} and holds its lock. "
            "Wait for it to end, or choose another --data."
        ) from None
    with held:
        yield


def is_held(layout: Layout) -> bool:
    """Whether a run is at work. Asking writes nothing, and turns no run away."""
    import fcntl  # Windows has none, and must get as far as being told that it is not supported.

    try:
        with layout.lock.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
