"""Single moves as numbers: a step with more targets, for the foundations and their transfers."""

from crescent_core._engine.compiler import Array, Record, inlined

from .records import play, take
from .steps import (
    HOME,
    REDEAL,
    foundations_meet,
    make_step,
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
