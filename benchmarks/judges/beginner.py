"""A beginner, who never looks past the move at hand.

Any card that fits goes home. Failing that, a card moves off one that can go home; else any card
moves, mostly one that is not yet in a run. After some moves with no card home comes a redeal.
"""

from .glances import movable_piles, untidy_piles, wanted_at
from .table import HOME, Table, any_of, compiled, move, move_aside, redeal, roll

_PATIENCE = 15
_TIDY_PERCENT = 70


@compiled
def play(table: Table) -> None:
    idle = 0
    while table.left:
        fitting = wanted_at(table, 0)
        if fitting:
            move(table, any_of(table, fitting), HOME)
            idle = 0
            continue
        movable = movable_piles(table)
        if movable and idle < _PATIENCE:
            untidy = untidy_piles(table) if roll(table, 100) < _TIDY_PERCENT else 0
            useful = movable & wanted_at(table, 1)
            choice = useful or movable & untidy or movable
            move_aside(table, any_of(table, choice))
            idle += 1
        elif redeal(table):
            idle = 0
        else:
            return
