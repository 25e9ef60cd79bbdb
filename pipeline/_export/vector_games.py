"""Recorded games that show which hint is due after every action, on and off the hinted line."""

import hashlib
from collections.abc import Sequence
from itertools import count
from typing import TypeVar

from crescent_core.hints import next_hint, play_hints
from crescent_core.rules import Position

Option = TypeVar("Option")

_DETOURS = 4
_COLD_MOVES = 120


class Dice:
    """Choices that depend on a text alone, in every version of Python."""

    def __init__(self, seed: str) -> None:
        self._seed, self._throws = seed, count()

    def pick(self, options: Sequence[Option]) -> Option:
        digest = hashlib.sha256(f"{self._seed}:{next(self._throws)}".encode()).digest()
        return options[int.from_bytes(digest, "big") % len(options)]


class Recording:
    """A game being played. `hints[i]` is the hint before `actions[i]`, or None if not asked."""

    def __init__(self, board: str, redeals: int, dice: Dice) -> None:
        self.board, self.redeals, self._dice = board, redeals, dice
        self._start = Position.start(board, redeals)
        self.standing: list[str] = []
        self.actions: list[str] = []
        self.hints: list[str | None] = []

    def position(self) -> Position:
        return self._start.after(self._after())

    def follow_hints(self, most: int | None = None) -> None:
        moves = play_hints(self._start, self._after()).moves
        for move in moves.split()[:most]:
            self._record(move, move)

    def stray(self, moves: int, ask: bool) -> None:
        position = self.position()
        for _ in range(moves):
            move = self._random_move(position)
            if move is None:
                return
            self._record(move, self._hint() if ask else None)
            position = position.play(move)

    def undo(self, moves: int) -> None:
        for _ in range(min(moves, len(self.standing))):
            self._record("undo", self._hint())

    def finish(self, kind: str) -> dict[str, object]:
        self.follow_hints()
        game = {"kind": kind, "board": self.board, "redeals": self.redeals}
        return {**game, "actions": self.actions, "hints": [*self.hints, self._hint()]}

    def _random_move(self, position: Position) -> str | None:
        """Leans towards the foundations, to get somewhere, and seldom redeals early."""
        legal = position.legal_moves()
        homeward = [move for move in legal if move[0].isdigit() and move[-1] in "AK"]
        in_round = [move for move in legal if move != "R"]
        moves = self._dice.pick([legal, *[in_round] * 3, *[homeward or in_round] * 4]) or legal
        return self._dice.pick(moves) if moves and not position.won else None

    def _after(self) -> str:
        return " ".join(self.standing)

    def _hint(self) -> str:
        return next_hint(self._start, self._after()) or "none"

    def _record(self, action: str, due: str | None) -> None:
        self.actions.append(action)
        self.hints.append(due)
        if action == "undo":
            self.standing.pop()
        else:
            self.standing.append(action)


def record_game(kind: str, board: str, redeals: int) -> Recording:
    """The part of a game before its last run of hints: hinted, strayed, undone or cold."""
    dice = Dice(f"{kind}:{board}")
    game = Recording(board, redeals, dice)
    if kind == "cold":
        game.stray(_COLD_MOVES, ask=False)
    elif kind != "hinted":
        for _ in range(_DETOURS):
            game.follow_hints(dice.pick(range(30)))
            game.stray(dice.pick(range(1, 4)), ask=True)
            if kind == "undone":
                game.undo(dice.pick(range(1, 9)))
    return game
