"""The fallible simulated players. Each plays one game and notes its steps in a `Table`."""

from typing import NamedTuple

import numpy as np

from crescent_core._engine.compiler import Array, Record, inlined, kernel
from crescent_core._engine.dice import draw, draw_below
from crescent_core._engine.position.steps import (
    HOME,
    POSITION,
    REDEAL,
    list_card_steps,
    new_steps,
    play,
    target_of,
)
from crescent_core._engine.position.tree import trace_steps
from crescent_core.cards import DEALT
from crescent_core.rules import MAX_REDEALS

from .planner import MAX_PLAN_STEPS, NO_PLAN, Outlook, Planner, plan

PATIENCE = 15
"""Pile moves without a card home before the random player gives a round up."""

_OPENING_REDEALS = 3
"""The opening lasts while at least this many redeals are left."""

# A card goes home, or a round ends, at least once in every so many steps.
_MAX_GAME_STEPS = (DEALT + MAX_REDEALS + 1) * (max(MAX_PLAN_STEPS, PATIENCE) + 1)


class Table(NamedTuple):
    """One game. A position's `depth` is the number of steps that led to it."""

    now: Array
    round_starts: Array  # by redeals left
    steps: Array
    choices: Array
    dice: Array


def new_table(seed: int) -> Table:
    return Table(
        np.zeros(1, POSITION),
        np.zeros(MAX_REDEALS + 1, POSITION),
        new_steps(_MAX_GAME_STEPS),
        new_steps(),
        np.array([seed], np.int64),
    )


@inlined
def _take_step(table: Table, step: int) -> None:
    position = table.now[0]
    table.steps[position.depth] = step
    position.depth += 1
    play(position, step)


@kernel
def play_at_random(table: Table, start: Record) -> int:
    """A card home if one fits, else any pile move, else a redeal. Returns the cards left."""
    table.now[0] = start
    position, choices, idle = table.now[0], table.choices, 0
    while position.left:
        count, homeward = list_card_steps(position, choices, False), 0
        for at in range(count):
            if target_of(choices[at]) == HOME:
                choices[homeward] = choices[at]
                homeward += 1
        if homeward:
            step, idle = choices[draw_below(table.dice, homeward)], 0
        elif count and idle < PATIENCE:
            step, idle = choices[draw_below(table.dice, count)], idle + 1
        elif position.redeals:
            step, idle = REDEAL, 0
        else:
            break
        _take_step(table, step)
    return position.left


@kernel
def _follow_plans(table: Table, planner: Planner, outlook: Outlook, opening: int) -> None:
    """`opening`, unless 0, fixes how the player misjudges the opening rounds; else the dice do."""
    position, salt = table.now[0], draw(table.dice)
    table.round_starts[position.redeals] = position
    while position.left:
        in_opening = opening != 0 and position.redeals >= _OPENING_REDEALS
        end = plan(planner, position, outlook, opening if in_opening else salt)
        if end != NO_PLAN:
            trace_steps(planner.positions, end, table.choices)
            for at in range(planner.positions[end].depth):
                _take_step(table, table.choices[at])
        elif position.redeals:
            _take_step(table, REDEAL)
            table.round_starts[position.redeals] = position
        else:
            return


@kernel
def play_by_plans(table: Table, start: Record, planner: Planner, outlook: Outlook) -> int:
    """Follow plans to the end of the game. Returns the cards left."""
    table.now[0] = start
    _follow_plans(table, planner, outlook, 0)
    return table.now[0].left


@kernel
def back_up(table: Table, redeals: int, planner: Planner, outlook: Outlook, opening: int) -> int:
    """Undo a lost game to the start of the round with that many redeals left, and play on."""
    table.now[0] = table.round_starts[redeals]
    _follow_plans(table, planner, outlook, opening)
    return table.now[0].left
