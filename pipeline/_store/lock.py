"""The lock of a data folder. The operating system holds it, so it ends with its process."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from crescent_core.errors import InputError

from .layout import OTHER_WORK, Layout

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
        _note(layout, OTHER_WORK)
        yield
    finally:
        _note(layout, b"")
        lock.release()


def take_up_unfinished(layout: Layout) -> None:
    """The holder of the lock says that it will finish whatever the journal holds."""
    _note(layout, b"")


def is_finishing(data: Path) -> bool:
    """Whether the folder is held by a run that finishes what the journal holds."""
    with suppress(OSError):
        return is_held(data) and Layout(data).lock.read_bytes() != OTHER_WORK
    return False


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


def _note(layout: Layout, text: bytes) -> None:
    """Only `status` reads it, so a full disk is no reason to stop."""
    with suppress(OSError):
        if is_held(layout.root):  # Where the system has no such locks, the text is filelock's.
            layout.lock.write_bytes(text)
