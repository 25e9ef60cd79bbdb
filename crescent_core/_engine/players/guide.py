"""The hint: which plan stands after the moves so far. docs/hint.md specifies it for ports."""

from typing import NamedTuple

import numpy as np

from crescent_core._results import HintGame
from crescent_core.cards import DEALT
from crescent_core.notation import REDEAL_MOVE, parse_moves
from crescent_core.rules import MAX_REDEALS, Position

from ..compiler import Array, Record, inlined, kernel
from ..position.records import play, trace_steps
from ..position.steps import REDEAL, new_steps
from ..position.translation import (
    MAX_TRANSFERS,
    play_move,
    spell_step,
    to_numbers,
    to_record,
    to_texts,
)
from .planner import MAX_PLAN_STEPS, NO_PLAN, Outlook, Planner, hint_outlook, new_planner, plan

_FRESH_PLAN_EVERY = 100
"""Moves of one round. Nothing before such a point matters, which bounds the work of a cold call."""

# A plan is shorter than that, so a card goes home or a round ends between any two such points.
WHOLE_GAME = (DEALT + MAX_REDEALS + 2) * _FRESH_PLAN_EVERY


class _Guide(NamedTuple):
    planner: Planner
    outlook: Outlook
    steps: Array
    plan: Array  # its single moves


def follow_hints(start: Position, after: str, limit: int) -> HintGame:
    """Up to `limit` moves of a player who follows the hint after the moves `after`."""
    moves = parse_moves(after)
    if moves:
        start.after(after)
    round_start = max((at for at, move in enumerate(moves, 1) if move == REDEAL_MOVE), default=0)
    fresh = len(moves) - (len(moves) - round_start) % _FRESH_PLAN_EVERY
    record = to_record(start.after(" ".join(moves[:fresh])) if fresh else start)
    outlook, given = hint_outlook(start.redeals_left), len(moves) - fresh
    plan_room = new_steps(MAX_PLAN_STEPS), new_steps(MAX_PLAN_STEPS + MAX_TRANSFERS)
    game = np.concatenate([to_numbers(moves[fresh:]), new_steps(limit)])
    played = _follow(_Guide(new_planner(outlook), outlook, *plan_room), record, game, given)
    left = int(record["left"])
    return HintGame(left == 0, " ".join(to_texts(game[given:played])), left)


@inlined
def _new_plan(guide: _Guide, position: Record) -> int:
    """Write its moves, and return their number."""
    end = plan(guide.planner, position, guide.outlook, 0)
    if end == NO_PLAN:
        guide.plan[0] = REDEAL
        return min(position.redeals, 1)
    positions, count = guide.planner.positions, 0
    trace_steps(positions, end, guide.steps)
    for at in range(positions[end].depth):
        count = spell_step(positions[0], guide.steps[at], guide.plan, count)
        play(positions[0], guide.steps[at])
    return count


@kernel
def _follow(guide: _Guide, position: Record, game: Array, given: int) -> int:
    """Play the `given` moves of the game, then add hinted ones. Returns the number played."""
    planned = followed = since_fresh = 0
    for played in range(len(game)):
        if followed == planned:
            planned, followed = _new_plan(guide, position) if position.left else 0, 0
        if played >= given:
            if not planned:
                return played
            game[played] = guide.plan[followed]
        move = game[played]
        play_move(position, move)
        since_fresh = 0 if move == REDEAL else (since_fresh + 1) % _FRESH_PLAN_EVERY
        kept = planned and move == guide.plan[followed] and since_fresh
        followed = followed + 1 if kept else planned
    return len(game)
