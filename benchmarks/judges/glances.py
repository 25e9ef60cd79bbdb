"""What a judge sees at a glance. A set of piles is an integer, with a bit for each pile."""

from .table import PILES, Table, any_of, are_neighbours, can_go_home, card_at, compiled, places_for


@compiled
def movable_piles(table: Table) -> int:
    """The piles whose top card has a place, and is not the pile's last."""
    piles = 0
    for pile in range(PILES):
        has_place = places_for(table, card_at(table, pile, 0)) != 0
        piles |= (has_place & (table.height[pile] > 1)) << pile
    return piles


@compiled
def untidy_piles(table: Table) -> int:
    """The piles whose top card lies on no neighbour, and so was not just put there."""
    piles = 0
    for pile in range(PILES):
        piles |= (not are_neighbours(card_at(table, pile, 0), card_at(table, pile, 1))) << pile
    return piles


@compiled
def wanted_at(table: Table, depth: int) -> int:
    """The piles that have, at this depth, a card that can go home."""
    piles = 0
    for pile in range(PILES):
        piles |= can_go_home(table, card_at(table, pile, depth)) << pile
    return piles


@compiled
def tallest_of(table: Table, piles: int) -> int:
    tallest, height = 0, -1
    for pile in range(PILES):
        if piles >> pile & 1 and table.height[pile] >= height:
            tallest = (tallest if table.height[pile] == height else 0) | 1 << pile
            height = table.height[pile]
    return any_of(table, tallest)
