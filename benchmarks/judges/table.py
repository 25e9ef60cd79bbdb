"""The judges' card table. It has rules of its own, so that it shares no code with the grader."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

PILES, RANKS = 16, 13
NO_CARD = 4 * RANKS
HOME, REDEAL = PILES, PILES + 1
"""The targets of a move, beside the piles."""

_CARDS = 96
_LONGEST_GAME = 4096

Table = Any
TABLE = np.dtype(
    [
        ("cards", np.int8, (PILES, _CARDS + 1)),  # from 1 up: NO_CARD lies under each pile
        ("height", np.int64, PILES),
        ("showing", np.int64, NO_CARD + 1),  # for each card, a bit for each pile that it tops
        ("rising", np.int64, 5),  # the rank that each suit's ace foundation wants
        ("falling", np.int64, 5),
        ("left", np.int64),
        ("redeals", np.int64),
        ("dice", np.uint64),
        ("moves", np.int64),
        ("history", np.int8, (_LONGEST_GAME, 2)),
    ],
    align=True,
)

_SUIT, _RANK = np.divmod(np.arange(NO_CARD + 1), RANKS)
_HIGHER = _SUIT * RANKS + (_RANK + 1) % RANKS
_LOWER = _SUIT * RANKS + (_RANK - 1) % RANKS

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    return cast(_Function, numba.njit(function, error_model="numpy"))


@compiled
def lay_out(table: Table, cards: Any, redeals: int) -> None:
    table.showing.fill(0)
    table.rising.fill(1)
    table.falling.fill(RANKS - 2)
    for pile in range(PILES):
        table.cards[pile, 0], table.height[pile] = NO_CARD, 0
        table.showing[NO_CARD] |= 1 << pile
        for card in cards[pile]:
            _put(table, pile, card)
    table.left, table.redeals, table.moves = _CARDS, redeals, 0


@compiled
def roll(table: Table, sides: int) -> int:
    table.dice = table.dice * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return int(np.int64(table.dice >> np.uint64(33)) * sides >> 31)


@compiled
def first_of(piles: int) -> int:
    """The lowest pile of a set that is given as bits."""
    lowest = piles & -piles
    return (
        (lowest & 0xAAAA != 0)
        + 2 * (lowest & 0xCCCC != 0)
        + 4 * (lowest & 0xF0F0 != 0)
        + 8 * (lowest & 0xFF00 != 0)
    )


@compiled
def any_of(table: Table, piles: int) -> int:
    count, rest = 0, piles
    while rest:
        count, rest = count + 1, rest & (rest - 1)
    for _ in range(roll(table, count)):
        piles &= piles - 1
    return first_of(piles)


@compiled
def card_at(table: Table, pile: int, depth: int) -> int:
    """Depth 0 is the top card. Below the pile there is NO_CARD."""
    return int(table.cards[pile, max(table.height[pile] - depth, 0)])


@compiled
def places_for(table: Table, card: int) -> int:
    """The piles that take this card."""
    return 0 if card == NO_CARD else int(table.showing[_HIGHER[card]] | table.showing[_LOWER[card]])


@compiled
def are_neighbours(card: int, other: int) -> bool:
    return bool((other == _HIGHER[card]) | (other == _LOWER[card]))


@compiled
def _have_met(table: Table, suit: int) -> bool:
    return bool(table.rising[suit] == table.falling[suit] + 1)


@compiled
def can_go_home(table: Table, card: int) -> bool:
    """Where two foundations have met, transfers make room for any card of their suit."""
    suit, rank = _SUIT[card], _RANK[card]
    is_next = (rank == table.rising[suit]) | (rank == table.falling[suit])
    return bool(is_next | _have_met(table, suit))


@compiled
def _put(table: Table, pile: int, card: int) -> None:
    table.showing[card_at(table, pile, 0)] ^= 1 << pile
    table.height[pile] += 1
    table.cards[pile, table.height[pile]] = card
    table.showing[card] ^= 1 << pile


@compiled
def _take(table: Table, pile: int) -> int:
    card = card_at(table, pile, 0)
    table.showing[card] ^= 1 << pile
    table.height[pile] -= 1
    table.showing[card_at(table, pile, 0)] ^= 1 << pile
    return card


@compiled
def move(table: Table, source: int, target: int) -> None:
    table.history[table.moves, 0], table.history[table.moves, 1] = source, target
    table.moves += 1
    card = _take(table, source)
    if target != HOME:
        _put(table, target, card)
        return
    table.left -= 1
    suit, rank = _SUIT[card], _RANK[card]
    if _have_met(table, suit):
        table.rising[suit], table.falling[suit] = rank + 1, rank - 1
    elif rank == table.rising[suit]:
        table.rising[suit] += 1
    else:
        table.falling[suit] -= 1


@compiled
def move_aside(table: Table, source: int, spared: int = PILES) -> bool:
    """Move a top card to any pile that takes it but the spared one. False if there is none."""
    places = places_for(table, card_at(table, source, 0)) & ~(1 << spared)
    if places:
        move(table, source, any_of(table, places))
    return places != 0


@compiled
def take_back_to(table: Table, moves: int) -> None:
    """Forget imagined moves from pile to pile."""
    while table.moves > moves:
        table.moves -= 1
        _put(table, table.history[table.moves, 0], _take(table, table.history[table.moves, 1]))


@compiled
def redeal(table: Table) -> bool:
    """False if none is left, which ends the game."""
    if not table.redeals:
        return False
    table.redeals -= 1
    table.history[table.moves, 1] = REDEAL
    table.moves += 1
    for pile in range(PILES):
        if table.height[pile] > 1:
            _put(table, pile, table.cards[pile, 1])
            table.height[pile] -= 1
            for height in range(1, table.height[pile] + 1):
                table.cards[pile, height] = table.cards[pile, height + 1]
    return True
