"""A simulated player that the grader does not use, to check the levels from outside.

It neither searches nor undoes. It ranks the steps in sight by rules of thumb, and breaks ties at
random: first a card home, from the longest pile; then a move that uncovers a card that can go home;
then a move off a card that is no neighbour; then any move. It redeals when it gets nowhere.
"""

from crescent_core._engine.compiler import Array, Record, inlined, kernel
from crescent_core._engine.dice import draw_below
from crescent_core._engine.players.games import Table, new_table
from crescent_core._engine.position.steps import (
    HOME,
    REDEAL,
    fits_home,
    fits_on,
    list_card_steps,
    play,
    source_of,
    target_of,
)
from crescent_core._engine.position.translation import to_record
from crescent_core.rules import Position

_PATIENCE = 12


@inlined
def _appeal(position: Record, step: int, dice: Array) -> int:
    pile = source_of(step)
    card = position.top[pile]
    under = position.beneath[card]
    if target_of(step) == HOME:
        priority = 3
    elif fits_home(position, under):
        priority = 2
    else:
        priority = 1 - fits_on(card, under)
    length: int = position.size[pile]
    return 1000 * priority + 10 * length + draw_below(dice, 30)


@inlined
def _play_game(table: Table, start: Record) -> bool:
    table.now[0] = start
    position, idle = table.now[0], 0
    while position.left:
        best, best_appeal = REDEAL, -1
        for at in range(list_card_steps(position, table.choices, False)):
            appeal = _appeal(position, table.choices[at], table.dice)
            if appeal > best_appeal:
                best, best_appeal = table.choices[at], appeal
        idle = 0 if target_of(best) == HOME else idle + 1
        if best == REDEAL or idle > _PATIENCE:
            if position.redeals == 0:
                return False
            best, idle = REDEAL, 0
        play(position, best)
    return True


@kernel
def _count_wins(table: Table, start: Record, games: int) -> int:
    wins = 0
    for _ in range(games):
        wins += _play_game(table, start)
    return wins


def win_rate(board: str, redeals: int, games: int, seed: int) -> float:
    start = to_record(Position.start(board, redeals))
    return float(_count_wins(new_table(seed), start, games) / games)
