"""The series of hunts that the solver tries, each with its room in nodes.

A fresh start with other tactics often wins at once where one long search would stay stuck.
"""

from collections.abc import Iterator, Sequence
from itertools import count

from .tactics import ANY_REDEAL, Tactics

Hunts = Iterator[tuple[int, Tactics]]

_MAX_ROOM = 3_200_000

# Wins most deals, and pays dearly for each move so that its solutions are short.
_THRIFTY = Tactics(move=99, card=156, heap=131, plateau=39, entry_plateau=20, turn=38, slack=12)
_THRIFTY_ROOM = 10_000

# The hardest deals fall to luck, so these are noisy and their room grows slowly.
_DOGGED = (
    # move, card, heap, plateau, entry_plateau, turn, slack, noise
    Tactics(25, 55, 65, 44, 22, 70, 10, 40),
    Tactics(0, 20, 25, 10, 10, 100, ANY_REDEAL, 60),
    Tactics(0, 20, 25, 60, 60, 100, ANY_REDEAL, 300),
    Tactics(0, 10, 10, 12, 12, 150, ANY_REDEAL, 150),
    Tactics(0, 10, 10, 30, 30, 100, ANY_REDEAL, 600),
    Tactics(0, 5, 5, 12, 12, 100, ANY_REDEAL, 250),
)
_DOGGED_ROOM = 12_000
_DOGGED_GROWTH_PERCENT = 15

# With one redeal or none, a win lies far along a round, past many plateaus.
_ROVING = (
    Tactics(0, 20, 25, 50, 50, 500, 10, 20),
    Tactics(0, 40, 50, 200, 200, 200, 10, 150),
    Tactics(0, 20, 25, 100, 50, 200, ANY_REDEAL, 50),
    Tactics(0, 100, 150, 200, 100, 300, 10, 50),
    Tactics(0, 20, 25, 15, 15, 100, ANY_REDEAL, 100),
)
_ROVING_ROOM = 20_000
_ROVING_GROWTH_PERCENT = 50

# A card home earns back little more than its move, so only wasted moves set lines apart.
_FRUGAL = (
    Tactics(200, 230, 60, 80, 40, 150, 10, 40),
    Tactics(130, 130, 40, 40, 20, 200, 10, 20),
    Tactics(150, 160, 30, 40, 20, 300, 10, 30),
    Tactics(200, 200, 40, 60, 30, 200, 10, 40),
)
_FRUGAL_ROOM = 30_000
_FRUGAL_GROWTH_PERCENT = 100


def hunts_for_a_win(redeals: int) -> Hunts:
    yield _THRIFTY_ROOM, _THRIFTY
    if redeals > 1:
        yield from _passes(_DOGGED, _DOGGED_ROOM, _DOGGED_GROWTH_PERCENT)
    else:
        yield from _passes(_ROVING, _ROVING_ROOM, _ROVING_GROWTH_PERCENT)


def hunts_for_fewer_moves() -> Hunts:
    return _passes(_FRUGAL, _FRUGAL_ROOM, _FRUGAL_GROWTH_PERCENT)


def _passes(mixes: Sequence[Tactics], room: int, growth_percent: int) -> Hunts:
    """Without end. The room grows with each pass over the list."""
    salts = count()
    while True:
        for tactics in mixes:
            yield room, tactics._replace(salt=next(salts))
        room = min(room + room * growth_percent // 100, _MAX_ROOM)
