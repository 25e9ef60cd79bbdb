"""The hint, which depends on the deal and the moves that stand. docs/hint.md specifies it."""

from ._engine import LOADING
from ._results import HintGame, refereed_win
from .rules import Position

__all__ = ["HINT_VERSION", "HintGame", "next_hint", "play_hints"]

HINT_VERSION = 1
"""Raise it whenever any hint changes: Easy's promise holds for one hint only."""


def next_hint(start: Position, after: str = "") -> str | None:
    """The hinted move after the moves `after`, or None when the hint has nothing."""
    with LOADING:
        from ._engine.players.guide import follow_hints

    return follow_hints(start, after, 1).moves or None


def play_hints(start: Position, after: str = "") -> HintGame:
    """Do exactly what the hint says until it has nothing. The reference rules replay a win."""
    with LOADING:
        from ._engine.players.guide import WHOLE_GAME, follow_hints

    game = follow_hints(start, after, WHOLE_GAME)
    if game.won:
        refereed_win(start, [after, game.moves])
    return game
