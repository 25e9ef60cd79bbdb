"""Results go to standard output and messages to standard error; a user's text stays text."""

import json
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping

from pipeline._wording import counted

# Controls, line and paragraph separators, and the marks that reverse the direction of text.
_UNSAFE_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
_DIRECTION_MARKS = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def printable(text: str) -> str:
    """The text on one line, with whatever would command a terminal written as an escape."""
    return "".join(
        ascii(character)[1:-1]
        if unicodedata.category(character) in _UNSAFE_CATEGORIES or character in _DIRECTION_MARKS
        else character
        for character in text
    )


def print_json(row: Mapping[str, object]) -> None:
    print(json.dumps(row), flush=True)


def tell(message: str) -> None:
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def tell_counts(counts: Counter[str], order: Iterable[str]) -> None:
    """The closing line of a command that answered for several deals."""
    if counts.total() > 1:
        parts = ", ".join(f"{counts[kind]:,} {kind}" for kind in order)
        tell(f"{counted(counts.total(), 'deal')}: {parts}.")
