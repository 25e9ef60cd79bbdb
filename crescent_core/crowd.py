"""The crowd: fallible players of many styles, who play one game each. See docs/levels.md."""

from collections.abc import Callable

from ._engine import LOADING
from ._results import CrowdGames
from .errors import require_whole_number
from .players import MAX_GAMES
from .rules import Position

__all__ = ["CrowdGames", "plain_moves", "play_crowd"]

_MOST_PLAIN_MOVES = 2000


def play_crowd(
    position: Position,
    games: int,
    seed: int = 0,
    *,
    enough: Callable[[int, int], bool] | None = None,
) -> CrowdGames:
    """The puzzle and `seed` fix every game, so twins get the same counts.

    `enough` is given the games and wins after every hundred games, and can end them.
    """
    games = require_whole_number("games", games, 1, MAX_GAMES)
    with LOADING:
        from ._engine.crowd.census import take_census

    return take_census(position, games, seed, enough)


def plain_moves(start: Position, count: int, seed: int) -> str:
    """Up to `count` moves of a player with no plan: a card home if one fits, else any pile move."""
    count = require_whole_number("count", count, 0, _MOST_PLAIN_MOVES)
    with LOADING:
        from ._engine.crowd.census import open_plainly

    return open_plainly(start, count, seed)
