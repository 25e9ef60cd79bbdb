"""Messages on standard error, in which a user's text stays text, and their shared wording."""

import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

# Controls, line and paragraph separators, and the marks that reverse the direction of text.
_UNSAFE_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
_DIRECTION_MARKS = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")

VERBOSE = ContextVar("verbose", default=True)
"""Whether the work of this thread tells of itself."""


def printable(text: str) -> str:
    """The text on one line, with whatever would command a terminal written as an escape."""
    return "".join(
        ascii(character)[1:-1]
        if unicodedata.category(character) in _UNSAFE_CATEGORIES or character in _DIRECTION_MARKS
        else character
        for character in text
    )


def is_utf8(text: str) -> bool:
    """Python keeps the other bytes of a path or an argument as lone surrogates."""
    return text.isascii() or not any("\ud800" <= character <= "\udfff" for character in text)


@contextmanager
def telling(verbose: bool) -> Iterator[None]:
    before = VERBOSE.set(verbose)
    try:
        yield
    finally:
        VERBOSE.reset(before)


def tell(message: str) -> None:
    if not VERBOSE.get():
        return
    # A closed terminal or a full log must not stop the work that is being described.
    with suppress(OSError):
        print("\n".join(map(printable, message.split("\n"))), file=sys.stderr, flush=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float) -> str:
    """To a tenth of a point, where 0% and 100% are kept for none and all."""
    if share in (0, 1):
        return f"{share:.0%}"
    if share < 0.0005:
        return "<0.1%"
    return ">99.9%" if share >= 0.9995 else f"{share:.1%}"


def some(names: list[str], most: int = 5) -> str:
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more:,} more" if more > 0 else "")
