"""Seeded games by the simulated players. docs/levels.md describes each one."""

from ._engine import LOADING
from ._results import Games
from .errors import require_whole_number
from .rules import Position

__all__ = ["MAX_GAMES", "Games", "play_games"]

MAX_GAMES = 100_000_000


def play_games(start: Position, player: str, games: int, seed: int = 0) -> Games:
    """The board, the player and `seed` fix every game, so any batch gets the same result."""
    games = require_whole_number("games", games, 1, MAX_GAMES)
    with LOADING:
        from ._engine.players.ladder import play_series

    return play_series(start, player, games, seed)
