"""The pipeline's own failures. Any other bad input is `crescent_core`'s `InputError`."""

from collections.abc import Iterator
from contextlib import contextmanager

from crescent_core.errors import InputError


class CheckError(Exception):
    """A check failed or the work could not be finished: exit status 1."""


class HintError(InputError):
    """A site's own hint broke the protocol."""


@contextmanager
def own_errors() -> Iterator[None]:
    """For the Python interface: a stored file that cannot be read is a `CheckError`."""
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise CheckError(f"the data folder cannot be read: {error}") from error
