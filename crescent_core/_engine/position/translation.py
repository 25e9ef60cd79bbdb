"""Between the reference rules' positions and moves, and the engine's records and steps.

A single move's number is a step with more targets, for the foundations and their transfers.
"""

from collections.abc import Iterable

import numpy as np

from crescent_core.cards import PILES, RANK_OF, SUITS
from crescent_core.notation import REDEAL_MOVE, to_foundation, to_pile, transfer
from crescent_core.rules import Position

from ..compiler import Array, Record, inlined, kernel
from .records import POSITION, play, put, rehash, take
from .steps import (
    HOME,
    REDEAL,
    TARGET_BITS,
    foundations_meet,
    make_step,
    new_steps,
    rank_of,
    source_of,
    suit_of,
    target_of,
)

TO_ACE, TO_KING = REDEAL + 1, REDEAL + 2
# In a transfer, the suit stands in the pile's place.
ACE_TO_KING, KING_TO_ACE = REDEAL + 3, REDEAL + 4

MAX_TRANSFERS = 4 * 12
"""In one line of steps: each suit's foundations meet once."""


@inlined
def spell_step(position: Record, step: int, moves: Array, count: int) -> int:
    """Add the step's moves to the `count` that are there, and return the new count."""
    if target_of(step) == HOME:
        card = position.top[source_of(step)]
        suit, rank = suit_of(card), rank_of(card)
        up, down = position.up[suit], position.down[suit]
        to_ace = rank == up + 1
        if foundations_meet(position, suit):
            to_ace = rank > up
            for _ in range(max(rank - down, up - rank)):
                moves[count] = make_step(suit, KING_TO_ACE if to_ace else ACE_TO_KING)
                count += 1
        moves[count] = make_step(source_of(step), TO_ACE if to_ace else TO_KING)
    else:
        moves[count] = step
    return count + 1


@inlined
def play_move(position: Record, move: int) -> None:
    source, target = source_of(move), target_of(move)
    if target <= REDEAL:
        play(position, move)
    elif target <= TO_KING:
        card = take(position, source)
        (position.up if target == TO_ACE else position.down)[suit_of(card)] = rank_of(card)
        position.left -= 1
    else:
        change = 1 if target == KING_TO_ACE else -1
        position.up[source] += change
        position.down[source] += change


_FACE_OF = {card: SUITS.index(card[1]) * 16 + rank for card, rank in RANK_OF.items()}
_NUMBER_OF = {
    **{
        to_pile(p, target): p << TARGET_BITS | target
        for p in range(PILES)
        for target in range(PILES)
    },
    **{to_foundation(pile, "A"): pile << TARGET_BITS | TO_ACE for pile in range(PILES)},
    **{to_foundation(pile, "K"): pile << TARGET_BITS | TO_KING for pile in range(PILES)},
    **{transfer(suit, "A"): at << TARGET_BITS | ACE_TO_KING for at, suit in enumerate(SUITS)},
    **{transfer(suit, "K"): at << TARGET_BITS | KING_TO_ACE for at, suit in enumerate(SUITS)},
    REDEAL_MOVE: REDEAL,
}
_TEXT_OF = {number: text for text, number in _NUMBER_OF.items()}


def to_record(position: Position) -> Record:
    numbers = [position.redeals_left, *position.foundations.values(), *map(len, position.piles)]
    numbers += [_FACE_OF[card] for pile in position.piles for card in pile]
    record = np.zeros(1, POSITION)[0]
    _fill(record, np.frombuffer(bytes(numbers), np.uint8))
    return record


@kernel
def _fill(position: Record, numbers: Array) -> None:
    position.redeals = numbers[0]
    for suit in range(4):
        position.up[suit], position.down[suit] = numbers[1 + 2 * suit], numbers[2 + 2 * suit]
    sizes, faces, met = numbers[9:], numbers[9 + PILES :], 0
    for pile in range(PILES):
        for _ in range(sizes[pile]):
            face = faces[position.left]
            put(position, pile, 2 * face + (met >> face & 1))
            met |= 1 << face
            position.left += 1
    rehash(position)


def to_numbers(moves: Iterable[str]) -> Array:
    return np.array([_NUMBER_OF[move] for move in moves], np.int16)


def to_texts(moves: Array) -> list[str]:
    return [_TEXT_OF[move] for move in moves.tolist()]


def spell_out(start: Record, steps: Array) -> list[str]:
    """The fewest single moves that do what the steps do."""
    moves, arrivals = new_steps(len(steps) + MAX_TRANSFERS), new_steps(4)
    return to_texts(moves[: _spell(start.copy(), steps, moves, arrivals)])


@kernel
def _spell(position: Record, steps: Array, moves: Array, arrivals: Array) -> int:
    count = 0
    for at in range(len(steps)):
        step, before = steps[at], position.transfers
        suit = suit_of(position.top[source_of(step)])
        spelled = spell_step(position, step, moves, count)
        play(position, step)
        if spelled - count - 1 > position.transfers - before:
            # The card that came last goes to the king foundation, not by way of the ace's.
            moves[arrivals[suit]] += TO_KING - TO_ACE
            spelled -= 1
            moves[spelled - 1] = moves[spelled]
        count = spelled
        if target_of(step) == HOME:
            arrivals[suit] = count - 1
    return count
