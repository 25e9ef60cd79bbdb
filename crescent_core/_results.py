"""What the solver, the hint and the players give back. The public modules offer these names."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from .errors import IllegalMoveError
from .rules import Position

Verdict = Literal["won", "unwinnable", "unknown"]

Goal = Literal["moves", "redeals"]
"""What the best win has fewest of."""


def refereed_win(start: Position, moves: list[str]) -> str:
    """The engine's moves as a solution, once the reference rules have replayed them to a win."""
    solution = " ".join(moves)
    try:
        end = start.after(solution)
    except IllegalMoveError as error:  # It is no fault of the user's input.
        raise RuntimeError(f"the engine broke a rule: {error}") from error
    if not end.won:
        raise RuntimeError("the engine's solution does not win by the reference rules")
    return solution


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
    _start: Position = field(repr=False)
    _best_win: list[str] = field(repr=False)

    @property
    def solution_moves(self) -> int | None:
        """The length of `solution`, which is known without the cost of a replay."""
        return len(self._best_win) if self.wins else None

    @cached_property
    def solution(self) -> str | None:
        """The shortest game won, shortened and replayed by the reference rules."""
        return refereed_win(self._start, self._best_win) if self.wins else None


_WIN_POINTS = 500


@dataclass(frozen=True)
class CrowdGames(Games):
    blocked: dict[tuple[int, int], int]
    """By a card's pile and height, both from 0: the lost games that ended waiting for it."""

    @property
    def points(self) -> float:
        """A game's mean: 500 for a win, less one for each card left. It ranks deals seldom won."""
        return (_WIN_POINTS * self.wins - self.cards_left) / self.games
