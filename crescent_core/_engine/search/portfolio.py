"""The series of hunts that the solver tries.

A fresh start with other tactics often wins at once where one long search would stay stuck.
"""

from collections.abc import Iterator
from itertools import count

from .hunt import Tactics

_FIRST_NODES = 25_000
_MAX_NODES = 3_200_000

# Wins nearly every deal, and pays for each move so that its solutions are short.
_THRIFTY = Tactics(plateau=50, entry_plateau=25, move_cost=42, greed=63, turn=200)

# Each was chosen for winning the most deals that those before it had left open.
_DOGGED = (
    Tactics(plateau=30, entry_plateau=30, greed=15, noise=50, turn=200),
    Tactics(plateau=100, entry_plateau=50, greed=25, noise=200, turn=300),
    Tactics(plateau=150, entry_plateau=75, greed=35, noise=100, turn=200),
    Tactics(plateau=100, entry_plateau=100, greed=20, noise=20, turn=200),
    Tactics(plateau=250, entry_plateau=250, greed=30, noise=150, turn=300),
)


def attempts() -> Iterator[tuple[int, Tactics]]:
    """Each hunt's nodes and tactics, without end. The nodes double with each pass over the list."""
    salts, nodes = count(), _FIRST_NODES
    yield nodes, _THRIFTY
    while True:
        for tactics in _DOGGED:
            yield nodes, tactics._replace(salt=next(salts))
        nodes = min(2 * nodes, _MAX_NODES)
