"""A practised player, who thinks a few short lines through and is not too proud to undo.

The planner imagines chains of moves, each made possible by the one before, and plays the one that
pleases most: it frees a card that can go home, or turns up cards not yet on top in this round. Each
round is tried a few times, and the try stands that looks best for the coming redeal.
"""

from typing import Any

import numpy as np

from .glances import movable_piles, tallest_of, wanted_at
from .table import (
    HOME,
    PILES,
    TABLE,
    Table,
    any_of,
    can_go_home,
    card_at,
    compiled,
    move,
    move_aside,
    places_for,
    redeal,
    roll,
    take_back_to,
)

_TRIES = 4
_LINES = 6
_LONGEST_LINE = 5
_PATIENCE = 6
_FREES_A_CARD, _TURNS_UP_A_CARD, _SPENDS_A_MOVE = 40, 10, -3

_IN_PLAY, _ROUND_START, _BEST_TRY = range(3)
_WORDS_IN_A_TABLE = TABLE.itemsize // 8


@compiled
def _send_home(table: Table) -> bool:
    fitting = wanted_at(table, 0)
    if fitting:
        move(table, tallest_of(table, fitting), HOME)
    return fitting != 0


@compiled
def _imagine(table: Table, source: int, lowest: Any) -> tuple[int, int]:
    """Follow one chain and leave it on the table. Gives its best worth, and the length for that."""
    worth = best_worth = best_length = 0
    for length in range(1, _LONGEST_LINE + 1):
        if table.height[source] == 1:
            break
        move_aside(table, source)
        uncovered = card_at(table, source, 0)
        freed = can_go_home(table, uncovered)
        is_new = table.height[source] < lowest[source]
        worth += _SPENDS_A_MOVE + _FREES_A_CARD * freed + _TURNS_UP_A_CARD * is_new
        if worth > best_worth:
            best_worth, best_length = worth, length
        neighbours = places_for(table, uncovered)
        if freed or not neighbours:
            break
        # The uncovered card moves on, or a neighbour of it does.
        if roll(table, 2):
            source = any_of(table, neighbours)
    return best_worth, best_length


@compiled
def _play_a_line(table: Table, lowest: Any) -> bool:
    movable, before, untried = movable_piles(table), table.moves, 0
    best_worth, best_length, best_source, best_dice = 0, 0, 0, table.dice
    for _ in range(_LINES if movable else 0):
        untried = untried or movable
        source = any_of(table, untried)
        untried ^= 1 << source
        dice = table.dice
        worth, length = _imagine(table, source, lowest)
        take_back_to(table, before)
        if worth > best_worth:
            best_worth, best_length, best_source, best_dice = worth, length, source, dice
    if best_length:
        # The same dice give the same chain again.
        dice, table.dice = table.dice, best_dice
        _imagine(table, best_source, lowest)
        table.dice = dice
        take_back_to(table, before + best_length)
    return best_length > 0


@compiled
def _play_a_round(table: Table) -> None:
    lowest, idle = table.height.copy(), 0
    while table.left:
        if _send_home(table):
            idle = 0
        elif idle < _PATIENCE and _play_a_line(table, lowest):
            idle += 1
        else:
            return
        for pile in range(PILES):
            lowest[pile] = min(lowest[pile], table.height[pile])


@compiled
def _outlook(table: Table) -> int:
    """Cards home count most, then bottom cards that the redeal frees, and piles still alive."""
    outlook: int = -2 * table.left if table.left else PILES**2
    for pile in range(PILES):
        if table.height[pile]:
            outlook += 1 + 2 * can_go_home(table, table.cards[pile, 1])
    return outlook


@compiled
def _copy(tables: Any, source: int, target: int) -> None:
    """All but the dice, or every try would be the same. A whole record is slow to compile."""
    words, dice, size = tables.view(np.int64), tables[target].dice, _WORDS_IN_A_TABLE
    for word in range(size):
        words[target * size + word] = words[source * size + word]
    tables[target].dice = dice


@compiled
def play(tables: Any) -> None:
    table = tables[_IN_PLAY]
    while table.left:
        _copy(tables, _IN_PLAY, _ROUND_START)
        for attempt in range(_TRIES):
            _copy(tables, _ROUND_START, _IN_PLAY)
            _play_a_round(table)
            if attempt == 0 or _outlook(table) > _outlook(tables[_BEST_TRY]):
                _copy(tables, _IN_PLAY, _BEST_TRY)
        _copy(tables, _BEST_TRY, _IN_PLAY)
        if table.left and not redeal(table):
            return
