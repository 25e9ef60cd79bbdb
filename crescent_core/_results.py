"""What the solver, the hint and the players give back. The public modules offer these names."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

Verdict = Literal["won", "unwinnable", "unknown"]

Goal = Literal["moves", "redeals"]
"""What the best win has fewest of."""


@dataclass(frozen=True)
class Answer:
    """The solver's answer. `solution` is there only for `won`, and the rules have replayed it."""

    verdict: Verdict
    solution: str | None
    nodes: int


@dataclass(frozen=True)
class BestAnswer(Answer):
    """The best win found. `proved_best` says that no win has fewer moves, or fewer redeals."""

    best: Goal
    proved_best: bool


@dataclass(frozen=True)
class HintGame:
    won: bool
    moves: str
    cards_left: int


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


_WIN_POINTS = 500


@dataclass(frozen=True)
class CrowdGames(Games):
    blocked: dict[tuple[int, int], int]
    """By a card's pile and height, both from 0: the lost games that ended waiting for it."""

    @property
    def points(self) -> float:
        """A game's mean: 500 for a win, less one for each card left. It ranks deals seldom won."""
        return (_WIN_POINTS * self.wins - self.cards_left) / self.games
