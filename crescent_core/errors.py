"""The errors that a caller can cause. Each message names the cause and the place."""

from contextlib import suppress
from operator import index

__all__ = [
    "BoardError",
    "IllegalMoveError",
    "InputError",
    "MalformedMoveError",
    "quoted",
    "require_whole_number",
    "shown",
]


class InputError(ValueError):
    """Something the caller gave is wrong."""


class BoardError(InputError):
    """A text is not a starting deal."""


class MalformedMoveError(InputError):
    """A text is not a move in any position."""


class IllegalMoveError(InputError):
    """A well-formed move breaks a rule in the position where it was played."""


def quoted(text: str, limit: int = 24) -> str:
    """Show a piece of the caller's text in a message: short, with control characters escaped."""
    return repr(text if len(text) <= limit else text[:limit] + "…")


def shown(value: object) -> str:
    """Show an argument of any type in a message."""
    try:
        return repr(value)
    except ValueError:  # Python refuses to spell an integer of thousands of digits.
        return f"this {type(value).__name__}"


def require_whole_number(name: str, value: int, lowest: int, highest: int) -> int:
    """The value as a plain `int`: NumPy's small integers would overflow further on."""
    with suppress(TypeError):
        if not isinstance(value, bool) and lowest <= (number := index(value)) <= highest:
            return number
    raise InputError(
        f"{name} must be a whole number from {lowest:,} to {highest:,}, not {shown(value)}"
    )
