"""The rules on arrays, as far as they need only the foundations and the top cards.

A face is a suit and a rank, `suit * 16 + rank`. A card is one of a face's two copies,
`face * 2 + copy`.

The engine moves in steps. A step home stands for the foundation move and, where the suit's
foundations meet, for the transfers that make room for the card.
"""

import numpy as np

from crescent_core.cards import ACE, KING, PILES

from ..compiler import Array, Record, inlined, lowest_bit
from ..vectors import places_of

FACES = 64
NO_CARD = 0

HOME = PILES
REDEAL = PILES + 1
TARGET_BITS = 5
STEP_BITS = TARGET_BITS + 4
# Each top card has a way home and at most four neighbours to go to.
MAX_STEPS = PILES * 5 + 1

SHARED_FIELDS = [
    ("top", np.uint8, PILES),
    ("size", np.uint8, PILES),
    ("up", np.uint8, 4),  # rank on each ace foundation
    ("down", np.uint8, 4),  # rank on each king foundation
    ("key", np.int64),  # hash of the piles, which determine the foundations up to transfers
    ("redeals", np.uint8),
    ("left", np.uint8),
    # How a search came here.
    ("transfers", np.uint8),
    ("played_suits", np.uint8),  # as bits, those that a card has gone home to
    ("step", np.int16),
    ("parent", np.int32),
    ("depth", np.int32),
]
"""The fields that a position's record shares with a layout."""

_ALL_RANKS = 2 ** (KING + 1) - 2**ACE


def _neighbours() -> Array:
    faces = np.zeros(FACES, np.int64)
    for suit in range(4):
        for rank in range(ACE, KING + 1):
            for neighbour in (rank % KING + 1, (rank - 2) % KING + 1):
                faces[suit * 16 + rank] |= 1 << suit * 16 + neighbour
    return faces


NEIGHBOURS = _neighbours()
"""For each face, the set of faces that it may lie on, as bits."""


@inlined
def face_of(card: int) -> int:
    return card >> 1


@inlined
def suit_of(card: int) -> int:
    return card >> 5


@inlined
def rank_of(card: int) -> int:
    return face_of(card) & 15


@inlined
def make_step(pile: int, target: int) -> int:
    return pile << TARGET_BITS | target


@inlined
def source_of(step: int) -> int:
    return step >> TARGET_BITS


@inlined
def target_of(step: int) -> int:
    return step & (2**TARGET_BITS - 1)


@inlined
def fits_on(card: int, other: int) -> int:
    return NEIGHBOURS[face_of(card)] >> face_of(other) & 1


@inlined
def foundations_meet(position: Record, suit: int) -> bool:
    return position.up[suit] + 1 == position.down[suit]


@inlined
def faces_that_fit_home(position: Record, suit: int) -> int:
    """As bits."""
    ranks = 2 << position.up[suit] | 1 << position.down[suit] >> 1
    return (_ALL_RANKS if foundations_meet(position, suit) else ranks & _ALL_RANKS) << suit * 16


@inlined
def fits_home(position: Record, card: int) -> int:
    return faces_that_fit_home(position, suit_of(card)) >> face_of(card) & 1


@inlined
def send_home(position: Record, card: int) -> None:
    suit, rank = suit_of(card), rank_of(card)
    if foundations_meet(position, suit):
        position.transfers += max(rank - position.down[suit], position.up[suit] - rank)
        # The card that made them meet saves a transfer by going to the king foundation instead.
        position.transfers -= (rank < position.up[suit]) & position.played_suits >> suit
        position.up[suit] = position.down[suit] = rank
    elif rank == position.up[suit] + 1:
        position.up[suit] = rank
    else:
        position.down[suit] = rank
    position.played_suits |= 1 << suit
    position.left -= 1


@inlined
def list_card_steps(position: Record, steps: Array, move_last_cards: bool) -> int:
    """Fill `steps`, pile by pile and home first, and return their number. No redeal is listed.

    Without `move_last_cards`, a pile's last card only goes home. That can lose a win.
    """
    wanted = showing = movable = count = 0
    for suit in range(4):
        wanted |= faces_that_fit_home(position, suit)
    for pile in range(PILES):
        showing |= 1 << face_of(position.top[pile])
    held = 0 if move_last_cards else places_of(position.size, 255, 1)
    for pile in range(PILES):
        face = face_of(position.top[pile])
        movable |= (wanted >> face & 1 | (NEIGHBOURS[face] & showing != 0) & ~held >> pile) << pile
    while movable:
        pile, movable = lowest_bit(movable), movable & movable - 1
        face = face_of(position.top[pile])
        steps[count] = make_step(pile, HOME)
        count += wanted >> face & 1
        lower, higher = NEIGHBOURS[face], NEIGHBOURS[face] & NEIGHBOURS[face] - 1
        targets = _piles_showing(position, lower) | _piles_showing(position, higher)
        targets *= ~held >> pile & 1
        while targets:
            steps[count] = make_step(pile, lowest_bit(targets))
            count, targets = count + 1, targets & targets - 1
    return count


@inlined
def _piles_showing(position: Record, faces: int) -> int:
    """The piles, as bits, that show the lowest of these faces."""
    return places_of(position.top, 254, 2 * lowest_bit(faces))


def new_steps(count: int = MAX_STEPS) -> Array:
    return np.empty(count, np.int16)
