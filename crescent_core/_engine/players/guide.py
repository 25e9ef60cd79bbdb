"""The hint: which plan stands after the moves so far. docs/hint.md specifies it for ports."""

from collections import deque

from crescent_core._engine.position.translation import referee_at, spell_out, to_record
from crescent_core._engine.position.tree import steps_to
from crescent_core._moves import REDEAL_MOVE
from crescent_core.notation import parse_moves
from crescent_core.rules import Position

from .planner import NO_PLAN, hint_outlook, new_planner, plan

_FRESH_PLAN_EVERY = 100
"""Moves of one round. Nothing before such a point matters, which bounds the work of a cold call."""


class Guide:
    """Follows a game, and keeps its plan for as long as the player does."""

    def __init__(self, start: Position, after: str) -> None:
        moves = parse_moves(after)
        referee_at(start).replay(moves)
        round_start = max(
            (at for at, move in enumerate(moves, 1) if move == REDEAL_MOVE), default=0
        )
        fresh = len(moves) - (len(moves) - round_start) % _FRESH_PLAN_EVERY
        self.referee = referee_at(start)
        self.referee.replay(moves[:fresh])
        self._outlook = hint_outlook(start.redeals_left)
        self._planner = new_planner(self._outlook)
        self._plan: deque[str] = deque()
        self._moves_since_fresh = 0
        for move in moves[fresh:]:
            self.play(move)

    def hint(self) -> str | None:
        if not self._plan and self.referee.cards_left:
            self._plan.extend(self._new_plan())
        return self._plan[0] if self._plan else None

    def play(self, move: str) -> None:
        followed = move == self.hint()
        self.referee.play(move)
        self._moves_since_fresh += 1
        if move == REDEAL_MOVE or self._moves_since_fresh == _FRESH_PLAN_EVERY:
            self._moves_since_fresh = 0
        if followed and self._moves_since_fresh:
            self._plan.popleft()
        else:
            self._plan.clear()

    def _new_plan(self) -> list[str]:
        position = self.referee
        end = plan(self._planner, to_record(position), self._outlook, 0)
        if end != NO_PLAN:
            return spell_out(position, steps_to(self._planner.positions, end))
        return [REDEAL_MOVE] if position.redeals_left else []
