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
_ACES = sum(1 << suit * 16 + ACE for suit in range(4))
_KINGS = _ACES << KING - ACE


_RANKS = np.arange(FACES).reshape(-1, 1) % 16
_SUIT_STARTS = np.arange(FACES).reshape(-1, 1) - _RANKS

NEIGHBOUR_FACES = (_SUIT_STARTS + (_RANKS + np.array([0, -2])) % KING + 1).astype(np.uint8)
"""For each face, the two that it may lie on."""

NEIGHBOURS = (np.int64(1) << NEIGHBOUR_FACES).sum(axis=1, where=_RANKS > 0)
"""The same as bits. `NO_CARD` has none."""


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
    else:
        rises = rank == position.up[suit] + 1
        position.up[suit] += rises
        position.down[suit] -= 1 - rises
    position.played_suits |= 1 << suit
    position.left -= 1


@inlined
def with_a_neighbour(faces: int) -> int:
    """Those of the faces that have a neighbour among them, as bits."""
    faces &= ~(1 << NO_CARD)
    span = KING - ACE
    return faces & (faces << 1 | faces >> 1 | (faces & _ACES) << span | (faces & _KINGS) >> span)


@inlined
def wanted_faces(position: Record) -> int:
    wanted = 0
    for suit in range(4):
        wanted |= faces_that_fit_home(position, suit)
    return wanted


@inlined
def piles_showing_any(position: Record, faces: int) -> int:
    """As bits."""
    piles = 0
    for pile in range(PILES):
        piles |= (faces >> face_of(position.top[pile]) & 1) << pile
    return piles


@inlined
def list_card_steps(position: Record, steps: Array, move_last_cards: bool) -> int:
    """Fill `steps`, pile by pile and home first, and return their number. No redeal is listed.

    Without `move_last_cards`, a pile's last card only goes home. That can lose a win.
    """
    wanted, showing, count = wanted_faces(position), 0, 0
    for pile in range(PILES):
        showing |= 1 << face_of(position.top[pile])
    held = 0 if move_last_cards else places_of(position.size, 255, 1)
    movable = piles_showing_any(position, wanted | with_a_neighbour(showing))
    while movable:
        pile, movable = lowest_bit(movable), movable & movable - 1
        face = face_of(position.top[pile])
        steps[count] = make_step(pile, HOME)
        count += wanted >> face & 1
        targets = places_of(position.top, 254, 2 * NEIGHBOUR_FACES[face, 0])
        targets |= places_of(position.top, 254, 2 * NEIGHBOUR_FACES[face, 1])
        targets *= ~held >> pile & 1
        while targets:
            steps[count] = make_step(pile, lowest_bit(targets))
            count, targets = count + 1, targets & targets - 1
    return count


def new_steps(count: int = MAX_STEPS) -> Array:
    return np.empty(count, np.int16)
