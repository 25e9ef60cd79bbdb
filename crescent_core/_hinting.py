"""The hint: which plan stands after the moves so far. docs/hint.md specifies it for ports."""

from collections import deque
from dataclasses import dataclass

from ._engine.planning import NO_PLAN, hint_outlook, new_planner, plan
from ._engine.translating import spell_out, to_record
from ._engine.tree import steps_to
from ._moves import Move, Redeal
from ._notation import format_moves, parse_board, parse_moves
from ._rules import DEFAULT_REDEALS, Position, replay

_FRESH_PLAN_EVERY = 100
"""Moves of one round. Nothing before such a point matters, which bounds the work of a cold call."""


@dataclass(frozen=True)
class HintGame:
    won: bool
    moves: str
    cards_left: int


class _Guide:
    """Follows a game, and keeps its plan for as long as the player does."""

    def __init__(self, board: str, after: str, redeals: int) -> None:
        piles, moves = parse_board(board), parse_moves(after)
        replay(piles, moves, redeals)
        round_start = max((at for at, move in enumerate(moves, 1) if move == Redeal()), default=0)
        fresh = len(moves) - (len(moves) - round_start) % _FRESH_PLAN_EVERY
        self.position = replay(piles, moves[:fresh], redeals)
        self._outlook = hint_outlook(redeals)
        self._planner = new_planner(self._outlook)
        self._plan: deque[Move] = deque()
        self._moves_since_fresh = 0
        for move in moves[fresh:]:
            self.play(move)

    def hint(self) -> Move | None:
        if not self._plan and not self.position.is_won():
            self._plan.extend(self._new_plan(self.position))
        return self._plan[0] if self._plan else None

    def play(self, move: Move) -> None:
        followed = move == self.hint()
        self.position.play(move)
        self._moves_since_fresh += 1
        if move == Redeal() or self._moves_since_fresh == _FRESH_PLAN_EVERY:
            self._moves_since_fresh = 0
        if followed and self._moves_since_fresh:
            self._plan.popleft()
        else:
            self._plan.clear()

    def _new_plan(self, position: Position) -> list[Move]:
        end = plan(self._planner, to_record(position), self._outlook, 0)
        if end != NO_PLAN:
            return spell_out(position, steps_to(self._planner.positions, end))
        return [Redeal()] if position.redeals_left else []


def hint(board: str, *, after: str = "", redeals: int = DEFAULT_REDEALS) -> str | None:
    """The hinted move after the moves `after`, or None when the hint has nothing."""
    move = _Guide(board, after, redeals).hint()
    return None if move is None else str(move)


def play_hints(board: str, *, after: str = "", redeals: int = DEFAULT_REDEALS) -> HintGame:
    """Do exactly what the hint says until it has nothing. The reference rules play each move."""
    guide, moves = _Guide(board, after, redeals), []
    while move := guide.hint():
        guide.play(move)
        moves.append(move)
    return HintGame(guide.position.is_won(), format_moves(moves), guide.position.cards_left())
