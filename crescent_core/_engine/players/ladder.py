"""The fallible players of one fixed style each: random, noisy and undo."""

import hashlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from crescent_core.cards import DEALT
from crescent_core.errors import InputError, quoted
from crescent_core.rules import MAX_REDEALS, Position

from ..compiler import Array, Record, inlined, kernel
from ..dice import draw, draw_below
from ..position.records import POSITION, play, trace_steps
from ..position.steps import HOME, REDEAL, list_card_steps, new_steps, target_of
from ..position.translation import to_record
from ..search.solutions import to_solution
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

_COUNTS = np.dtype([(name, np.int64) for name in ("wins", "cards_left", "moves", "steps")])


class Score(NamedTuple):
    counts: Array  # `moves` and `steps` are those of the shortest win
    shortest: Array


def new_score() -> Score:
    return Score(np.zeros(1, _COUNTS), new_steps(_MAX_GAME_STEPS))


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


@inlined
def _play_at_random(table: Table) -> None:
    """A card home if one fits, else any pile move, else a redeal."""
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


@inlined
def _play_with_undos(table: Table, first: Table, planner: Planner, outlook: Outlook) -> None:
    """Go on from the game in `first`: while it is lost, undo it to a round's start and play on."""
    limit = table.now[0].redeals
    table.now[0] = first.now[0]
    for at in range(first.now[0].depth):
        table.steps[at] = first.steps[at]
    for redeals in range(MAX_REDEALS + 1):
        table.round_starts[redeals] = first.round_starts[redeals]
    for undo in range(len(_UNDOS)):
        if table.now[0].left:
            table.now[0] = table.round_starts[min(_UNDOS[undo], limit)]
            _follow_plans(table, planner, outlook, undo + 1)


@kernel
def play_games(
    table: Table,
    first: Table,
    score: Score,
    start: Record,
    way: int,
    planner: Planner,
    outlook: Outlook,
    games: int,
) -> None:
    """Add that many games to the score. Only `WITH_UNDOS` reads `first`."""
    counts, end = score.counts[0], table.now[0]
    for _ in range(games):
        table.now[0] = start
        if way == AT_RANDOM:
            _play_at_random(table)
        elif way == BY_PLANS:
            _follow_plans(table, planner, outlook, 0)
        else:
            _play_with_undos(table, first, planner, outlook)
        counts.cards_left += end.left
        if end.left == 0:
            if counts.wins == 0 or end.depth + end.transfers < counts.moves:
                counts.moves, counts.steps = end.depth + end.transfers, end.depth
                for at in range(end.depth):
                    score.shortest[at] = table.steps[at]
            counts.wins += 1


_WAYS = {"random": AT_RANDOM, "noisy": BY_PLANS, "undo": WITH_UNDOS}
_SHORT_SIGHT = Outlook(nodes=150, noise=6)
_UNDO_SIGHT_PERCENT = 35
_UNDO_NOISE = 4
_GAMES_A_CALL = 100
"""Compiled code ignores Ctrl-C, so it hands back control this often."""


def play_series(
    start: Position, player: str, games: int, seed: int
) -> tuple[int, int, Callable[[], str | None]]:
    """The wins, the cards left in all, and a function that spells out the shortest win."""
    if player not in _WAYS:
        raise InputError(f"{quoted(player)} is not a player: choose from {', '.join(_WAYS)}")
    digest = hashlib.sha256(f"{start.board}:{player}:{seed}".encode()).digest()
    table, record = new_table(int.from_bytes(digest[:8], "big", signed=True)), to_record(start)
    first, outlook = table, _SHORT_SIGHT
    if player == "undo":
        # It plans without noise, as far ahead as the hint; after a loss, it backs up and varies.
        sight = hint_outlook(start.redeals_left)
        play_games(first, first, new_score(), record, BY_PLANS, new_planner(sight), sight, 1)
        table = new_table(int(first.dice[0]))
        outlook = Outlook(sight.nodes * _UNDO_SIGHT_PERCENT // 100, _UNDO_NOISE)
    score, planner = new_score(), new_planner(outlook)
    for played in range(0, games, _GAMES_A_CALL):
        count = min(_GAMES_A_CALL, games - played)
        play_games(table, first, score, record, _WAYS[player], planner, outlook, count)
    wins, cards_left, _, steps = score.counts[0].item()
    return wins, cards_left, lambda: to_solution(start, score.shortest[:steps]) if wins else None
