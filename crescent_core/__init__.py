"""The game of Crescent solitaire: deals, solver and hint.

The names in `__all__` are the public interface; modules that start with an underscore are private.
"""

from ._budgets import DEFAULT_NODES as _DEFAULT_NODES
from ._dealing import deal
from ._errors import BoardError, IllegalMoveError, InputError, MalformedMoveError
from ._rules import DEFAULT_REDEALS as _DEFAULT_REDEALS
from ._verdicts import Answer

__all__ = [
    "Answer",
    "BoardError",
    "IllegalMoveError",
    "InputError",
    "MalformedMoveError",
    "deal",
    "hint",
    "solve",
]

# The engine is imported on first use, because importing Numba takes most of a second.


def solve(
    board: str, *, redeals: int = _DEFAULT_REDEALS, nodes: int = _DEFAULT_NODES, after: str = ""
) -> Answer:
    """Try to win the board, or the game after the moves `after`, within `nodes` positions."""
    from . import _solving

    return _solving.solve(board, redeals=redeals, nodes=nodes, after=after)


def hint(board: str, *, after: str = "", redeals: int = _DEFAULT_REDEALS) -> str | None:
    """The hinted move after the moves `after`, or None when the hint has nothing."""
    from . import _hinting

    return _hinting.hint(board, after=after, redeals=redeals)
