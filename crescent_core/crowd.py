"""The crowd: fallible players of many styles, who play one game each. See docs/levels.md."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .errors import require_whole_number
from .players import MAX_GAMES, Games
from .rules import Position

__all__ = ["WIN_POINTS", "CrowdGames", "Stop", "mean_points", "plain_moves", "play_crowd"]

WIN_POINTS = 500
"""What a win earns. Each card left costs a point, which ranks deals that are seldom won."""


class Stop(NamedTuple):
    """The crowd stops after `games` games if their mean points lie from `low` to `high`."""

    games: int
    low: float
    high: float


@dataclass(frozen=True)
class CrowdGames(Games):
    blocked: dict[tuple[int, int], int]
    """By a card's pile and height, both from 0: the lost games that ended waiting for it."""

    @property
    def points(self) -> float:
        return mean_points(self.games, self.wins, self.cards_left)


def mean_points(games: int, wins: int, cards_left: int) -> float:
    return (WIN_POINTS * wins - cards_left) / games


def play_crowd(
    position: Position, games: int, seed: int = 0, stops: Sequence[Stop] = ()
) -> CrowdGames:
    """The puzzle and `seed` fix every game, so twins get the same counts."""
    games = require_whole_number("games", games, 1, MAX_GAMES)
    from ._engine.crowd.census import take_census

    return take_census(position, games, seed, stops)


def plain_moves(start: Position, count: int, seed: int) -> str:
    """Up to `count` moves of a player with no plan: a card home if one fits, else any pile move."""
    from ._engine.crowd.census import open_plainly

    return open_plainly(start, count, seed)
