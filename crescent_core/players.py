"""Seeded games by the simulated players. docs/levels.md describes each one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from .errors import require_whole_number
from .rules import Position

__all__ = ["MAX_GAMES", "Games", "play_games"]

MAX_GAMES = 100_000_000


@dataclass(frozen=True)
class Games:
    games: int
    wins: int
    cards_left: int  # summed over the games
    _spell_win: Callable[[], str | None]

    @cached_property
    def solution(self) -> str | None:
        """The shortest game won, shortened and replayed by the reference rules."""
        return self._spell_win()


def play_games(start: Position, player: str, games: int, seed: int = 0) -> Games:
    """The board, the player and `seed` fix every game, so any batch gets the same result."""
    games = require_whole_number("games", games, 1, MAX_GAMES)
    from ._engine.players.ladder import play_series

    return Games(games, *play_series(start, player, games, seed))
