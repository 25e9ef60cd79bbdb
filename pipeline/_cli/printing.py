"""The JSON lines and the closing counts of commands that answer for many deals."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping

from pipeline._messages import tell
from pipeline._phrases import counted


def print_json(row: Mapping[str, object]) -> None:
    print(json.dumps(row), flush=True)


def tell_counts(counts: Counter[str], order: Iterable[str]) -> None:
    """The closing line of a command that answered for several deals."""
    if counts.total() > 1:
        parts = ", ".join(f"{counts[kind]:,} {kind}" for kind in order)
        tell(f"{counted(counts.total(), 'deal')}: {parts}.")
