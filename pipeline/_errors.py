"""The pipeline's own failures. Any other bad input is `crescent_core`'s `InputError`."""

import errno
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from crescent_core.errors import InputError

_WRONG_PATH = {errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.EEXIST, errno.ENAMETOOLONG}
_PLATFORMS = "Crescent runs on Linux with glibc, WSL included, and on macOS with Apple silicon."


class CheckError(Exception):
    """A check failed or the work could not be finished: exit status 1."""


class UnpublishableError(CheckError):
    """These deals can never make a release, so going on with them is of no use."""


class HintError(InputError):
    """A site's own hint broke the protocol."""


def require_posix() -> None:
    """Stopping a run and replacing its files safely rest on POSIX signals and renames."""
    if sys.platform == "win32" or not hasattr(signal, "SIGHUP"):
        raise InputError(f"the commands do not work on this system. {_PLATFORMS}")


@contextmanager
def own_errors() -> Iterator[None]:
    """What the system refuses becomes an `InputError` or a `CheckError`."""
    try:
        yield
    except BrokenPipeError:
        raise  # No failure: the reader has all it wants, as with `| head`.
    except OSError as error:
        path = error.filename2 or error.filename
        kind = InputError if error.errno in _WRONG_PATH else CheckError
        raise kind(f"{f'{path}: ' if path else ''}{error.strerror or error}") from error
    except ImportError as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"a library does not load ({cause}). {_PLATFORMS}") from error
    except MemoryError as error:
        raise CheckError("out of memory; fewer --jobs need less") from error


@contextmanager
def reading_errors() -> Iterator[None]:
    """A stored file that cannot be read is a `CheckError`, whatever the system says of it."""
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise CheckError(f"the data folder cannot be read: {error}") from error
