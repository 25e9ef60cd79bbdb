"""A regular player, who picks a card that a foundation wants and digs for it.

The digger weighs no positions. Each card that lies on the wanted one needs a place, and one other
card may be moved aside to make it. Shallow cards are tried first, those in tall piles before
others, and the first way that works is played. When none does, a redeal follows.
"""

from .glances import tallest_of, wanted_at
from .table import (
    HOME,
    PILES,
    Table,
    are_neighbours,
    card_at,
    compiled,
    move,
    move_aside,
    redeal,
    roll,
    take_back_to,
)

_DEEPEST = 2


@compiled
def _make_place(table: Table, pile: int) -> bool:
    card = card_at(table, pile, 0)
    start = roll(table, PILES)
    for turn in range(PILES):
        other = (start + turn) % PILES
        hides_a_place = other != pile and are_neighbours(card, card_at(table, other, 1))
        if hides_a_place and move_aside(table, other, pile):
            return move_aside(table, pile)
    return False


@compiled
def _dig(table: Table, pile: int, depth: int) -> bool:
    before = table.moves
    for _ in range(depth):
        if not (move_aside(table, pile) or _make_place(table, pile)):
            take_back_to(table, before)
            return False
    move(table, pile, HOME)
    return True


@compiled
def _free_a_card(table: Table) -> bool:
    for depth in range(_DEEPEST + 1):
        wanted = wanted_at(table, depth)
        while wanted:
            pile = tallest_of(table, wanted)
            if _dig(table, pile, depth):
                return True
            wanted ^= 1 << pile
    return False


@compiled
def play(table: Table) -> None:
    while table.left and (_free_a_card(table) or redeal(table)):
        pass
