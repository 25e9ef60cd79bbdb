"""The crowd: fallible players of many styles, who play one game each. See docs/levels.md."""

from collections.abc import Callable, Sequence

from ._engine import LOADING
from ._results import WIN_POINTS, CrowdGames, Stop, mean_points
from .errors import require_whole_number
from .players import MAX_GAMES
from .rules import Position

__all__ = ["WIN_POINTS", "CrowdGames", "Stop", "mean_points", "plain_moves", "play_crowd"]

_ASKED_EVERY = 100


def play_crowd(
    position: Position,
    games: int,
    seed: int = 0,
    stops: Sequence[Stop] = (),
    *,
    undos: bool = False,
    enough: Callable[[int, int], bool] | None = None,
) -> CrowdGames:
    """The puzzle and `seed` fix every game, so twins get the same counts.

    With `undos`, some players take rounds back, as under grader 3. `enough` is given the games and
    wins after every hundred games, and can end them.
    """
    games = require_whole_number("games", games, 1, MAX_GAMES)
    with LOADING:
        from ._engine.crowd.census import Census

    census = Census(position, seed, undos)
    asked = range(_ASKED_EVERY, games, _ASKED_EVERY) if enough else ()
    for pause in sorted({*asked, *(stop.games for stop in stops if 0 < stop.games < games), games}):
        played, wins, cards_left = census.play_until(pause)
        points = mean_points(played, wins, cards_left)
        if any(at == played and low <= points <= high for at, low, high in stops):
            break
        if enough and played in asked and enough(played, wins):
            break
    return CrowdGames(played, wins, cards_left, census.spell_win, census.blocked())


def plain_moves(start: Position, count: int, seed: int) -> str:
    """Up to `count` moves of a player with no plan: a card home if one fits, else any pile move."""
    with LOADING:
        from ._engine.crowd.census import open_plainly

    return open_plainly(start, count, seed)
