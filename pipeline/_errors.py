"""The failure that is not bad input. Bad input is `crescent_core`'s `InputError`."""


class CheckError(Exception):
    """A check failed or the work could not be finished: exit status 1."""
