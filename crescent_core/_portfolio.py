"""The series of hunts that the solver tries.

A fresh start with other tactics often wins at once where one long search would stay stuck.
"""

from collections.abc import Iterator
from itertools import count

from ._engine.hunt import Tactics

_FIRST_NODES = 30_000
_MAX_NODES = 3_200_000
_TACTICS = (
    Tactics(crowding=60, entry_crowding=30, move_cost=0, greed=35, noise=0, salt=0, turn=150),
    Tactics(crowding=150, entry_crowding=150, move_cost=0, greed=10, noise=100, salt=0, turn=100),
)


def attempts() -> Iterator[tuple[int, Tactics]]:
    """Each hunt's nodes and tactics, without end. The nodes double with each pass over the list."""
    salts, nodes = count(), _FIRST_NODES
    while True:
        for tactics in _TACTICS:
            yield nodes, tactics._replace(salt=next(salts))
        nodes = min(2 * nodes, _MAX_NODES)
