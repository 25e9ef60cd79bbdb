"""The fallible players of one fixed style each: random, noisy and undo."""

import numpy as np

from crescent_core._results import Games
from crescent_core.cards import DEALT
from crescent_core.errors import InputError, quoted
from crescent_core.rules import MAX_REDEALS, Position

from ..compiler import Record, inlined, kernel, lowest_bit
from ..dice import draw, draw_below, seed_of
from ..position.records import POSITION, play, trace_steps
from ..position.steps import (
    HOME,
    MAX_STEPS,
    REDEAL,
    list_card_steps,
    make_step,
    piles_showing_any,
    wanted_faces,
)
from ..position.translation import to_record
from ..search.solutions import shortened
from .planner import MAX_PLAN_STEPS, NO_PLAN, Outlook, Planner, hint_outlook, new_planner, plan

AT_RANDOM, BY_PLANS, WITH_UNDOS = range(3)

PATIENCE = 15
"""Pile moves without a card home before the random player gives a round up."""

_OPENING_REDEALS = 3
"""The opening lasts while at least this many redeals are left."""

_UNDOS = (2, MAX_REDEALS, MAX_REDEALS, MAX_REDEALS)
"""Each undo goes back to the start of the round that has at most this many redeals left."""

# A card goes home, or a round ends, at least once in every so many steps.
_MAX_GAME_STEPS = (DEALT + MAX_REDEALS + 1) * (max(MAX_PLAN_STEPS, PATIENCE) + 1)

_GAME = np.dtype(
    [
        ("now", POSITION),  # its `depth` is the number of steps that led to it
        ("round_starts", POSITION, MAX_REDEALS + 1),  # by redeals left
        ("steps", np.int16, _MAX_GAME_STEPS),
    ],
    align=True,
)

_TABLE = np.dtype(
    [
        ("game", _GAME),
        ("first_try", _GAME),  # from which a player with undos goes on
        ("shortest_win", _GAME),
        ("wins", np.int64),
        ("cards_left", np.int64),
        ("dice", np.int64, (1,)),
        ("choices", np.int16, MAX_STEPS),
    ]
)


@inlined
def _take_step(table: Record, step: int) -> None:
    position = table.game.now
    table.game.steps[position.depth] = step
    position.depth += 1
    play(position, step)


@inlined
def _play_at_random(table: Record) -> None:
    """A card home if one fits, else any pile move, else a redeal."""
    position, choices, idle = table.game.now, table.choices, 0
    while position.left:
        homeward, count = piles_showing_any(position, wanted_faces(position)), 0
        while homeward:
            choices[count] = make_step(lowest_bit(homeward), HOME)
            count, homeward = count + 1, homeward & homeward - 1
        idle = 0 if count else idle + 1
        if 0 < idle <= PATIENCE:
            count = list_card_steps(position, choices, False)
        if count:
            step = choices[draw_below(table.dice, count)]
        elif position.redeals:
            step, idle = REDEAL, 0
        else:
            break
        _take_step(table, step)


@kernel
def _follow_plans(table: Record, planner: Planner, outlook: Outlook, opening: int) -> None:
    """`opening`, unless 0, fixes how the player misjudges the opening rounds; else the dice do."""
    position, salt = table.game.now, draw(table.dice)
    table.game.round_starts[position.redeals] = position
    while position.left:
        in_opening = opening != 0 and position.redeals >= _OPENING_REDEALS
        end = plan(planner, position, outlook, opening if in_opening else salt)
        if end != NO_PLAN:
            trace_steps(planner.positions, end, table.choices)
            for at in range(planner.positions[end].depth):
                _take_step(table, table.choices[at])
        elif position.redeals:
            _take_step(table, REDEAL)
            table.game.round_starts[position.redeals] = position
        else:
            return


@inlined
def _play_with_undos(table: Record, planner: Planner, outlook: Outlook) -> None:
    """Go on from the first try: while it is lost, undo it to a round's start and play on."""
    game, limit = table.game, table.game.now.redeals
    table.game = table.first_try
    for undo in range(len(_UNDOS)):
        if game.now.left:
            game.now = game.round_starts[min(_UNDOS[undo], limit)]
            _follow_plans(table, planner, outlook, undo + 1)


@kernel
def _play_games(
    table: Record, start: Record, way: int, planner: Planner, outlook: Outlook, games: int
) -> None:
    """Add that many games to the table's counts."""
    end, shortest = table.game.now, table.shortest_win.now
    for _ in range(games):
        table.game.now = start
        if way == AT_RANDOM:
            _play_at_random(table)
        elif way == BY_PLANS:
            _follow_plans(table, planner, outlook, 0)
        else:
            _play_with_undos(table, planner, outlook)
        table.cards_left += end.left
        if end.left == 0:
            table.wins += 1
            if table.wins == 1 or end.depth + end.transfers < shortest.depth + shortest.transfers:
                table.shortest_win = table.game


_WAYS = {"random": AT_RANDOM, "noisy": BY_PLANS, "undo": WITH_UNDOS}
_SHORT_SIGHT = Outlook(nodes=150, noise=6)
_UNDO_SIGHT_PERCENT = 35
_UNDO_NOISE = 4
_GAMES_A_CALL = 100
"""Compiled code ignores Ctrl-C, so it hands back control this often."""


def play_series(start: Position, player: str, games: int, seed: int) -> Games:
    if player not in _WAYS:
        raise InputError(f"{quoted(player)} is not a player: choose from {', '.join(_WAYS)}")
    table, record, outlook = np.zeros(1, _TABLE)[0], to_record(start), _SHORT_SIGHT
    table["dice"] = seed_of(f"{start.board}:{player}:{seed}")
    if player == "undo":
        # It plans without noise, as far ahead as the hint; after a loss, it backs up and varies.
        sight = hint_outlook(start.redeals_left)
        _play_games(table, record, BY_PLANS, new_planner(sight), sight, 1)
        table["first_try"] = table["game"]
        table["wins"] = table["cards_left"] = 0
        outlook = Outlook(sight.nodes * _UNDO_SIGHT_PERCENT // 100, _UNDO_NOISE)
    planner = new_planner(outlook)
    for played in range(0, games, _GAMES_A_CALL):
        count = min(_GAMES_A_CALL, games - played)
        _play_games(table, record, _WAYS[player], planner, outlook, count)
    shortest = table["shortest_win"]
    best_win = shortened(record, shortest["steps"][: shortest["now"]["depth"]])
    return Games(games, int(table["wins"]), int(table["cards_left"]), start, best_win)
