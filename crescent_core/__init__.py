"""The game of Crescent solitaire: deals, positions, solver and hint.

A module's `__all__` is its public interface; modules that start with an underscore are private.
"""

from .deals import deal
from .errors import BoardError, IllegalMoveError, InputError, MalformedMoveError
from .hints import next_hint
from .rules import DEFAULT_REDEALS, Position
from .solver import DEFAULT_NODES, Answer, Goal, solve_position

__all__ = [
    "Answer",
    "BoardError",
    "IllegalMoveError",
    "InputError",
    "MalformedMoveError",
    "Position",
    "deal",
    "hint",
    "solve",
]


def solve(
    board: str,
    *,
    redeals: int = DEFAULT_REDEALS,
    nodes: int = DEFAULT_NODES,
    after: str = "",
    best: Goal | None = None,
) -> Answer:
    """Try to win the board, or the game after the moves `after`, within `nodes` positions.

    With `best`, "moves" or "redeals", the nodes left over go to a win with fewer of those.
    """
    return solve_position(Position.start(board, redeals).after(after), nodes, best)


def hint(board: str, *, after: str = "", redeals: int = DEFAULT_REDEALS) -> str | None:
    """The hinted move after the moves `after`, or None when the hint has nothing."""
    return next_hint(Position.start(board, redeals), after)
