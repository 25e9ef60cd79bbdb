"""Turns whatever ends a command early into one message and an exit status."""

import errno
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from crescent_core.errors import InputError
from pipeline._errors import CheckError
from pipeline._jobs.stops import Stopped
from pipeline._messages import tell

CHECK_FAILED, BAD_INPUT = 1, 2
# A shell reports a program that a signal ended as 128 plus the signal's number.
SIGNALLED = 128

_WRONG_PATH = {errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.EEXIST, errno.ENAMETOOLONG}

PLATFORMS = "Crescent runs on Linux with glibc, WSL included, and on macOS with Apple silicon."


def require_posix() -> None:
    """Stopping a run and replacing its files safely rest on POSIX signals and renames."""
    if sys.platform == "win32" or not hasattr(signal, "SIGHUP"):
        raise InputError(f"the commands do not work on this system. {PLATFORMS}")


@contextmanager
def explained_failures() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            # Output that cannot be written must fail here, and not unexplained as Python exits.
            _flush_output()
    except InputError as error:
        _end(f"Error: {error}", BAD_INPUT)
    except CheckError as error:
        _end(f"Error: {error}", CHECK_FAILED)
    except BrokenPipeError:
        sys.exit(SIGNALLED + signal.SIGPIPE)  # The reader has all it wants, as with `| head`.
    except OSError as error:
        path = error.filename2 or error.filename
        place = f"{path}: " if path else ""
        status = BAD_INPUT if error.errno in _WRONG_PATH else CHECK_FAILED
        _end(f"Error: {place}{error.strerror or error}", status)
    except ImportError as error:
        cause = str(error).strip().partition("\n")[0]
        _end(f"Error: a library does not load ({cause}). {PLATFORMS}", BAD_INPUT)
    except MemoryError:
        _end("Error: out of memory; fewer --jobs need less", CHECK_FAILED)
    except KeyboardInterrupt as stop:
        number = stop.signal_number if isinstance(stop, Stopped) else signal.SIGINT
        _end("Interrupted.", SIGNALLED + number)


def _flush_output() -> None:
    if sys.stdout is None:
        return
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _end(message: str, status: int) -> None:
    tell(message)
    sys.exit(status)
