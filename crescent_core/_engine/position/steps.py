"""The rules on arrays.

A face is a suit and a rank, `suit * 16 + rank`. A card is one of a face's two copies,
`face * 2 + copy`. A pile is a chain of cards from its top downwards, so it can grow to any length.

The engine moves in steps. A step home stands for the foundation move and, where the suit's
foundations meet, for the transfers that make room for the card.
"""

import numpy as np

from crescent_core._engine.compiler import Array, Record, inlined, kernel
from crescent_core._engine.dice import scramble
from crescent_core.cards import ACE, KING, PILES

FACES = 64
NO_CARD = 0

HOME = PILES
REDEAL = PILES + 1
TARGET_BITS = 5
STEP_BITS = TARGET_BITS + 4
# Each top card has a way home and at most four neighbours to go to.
MAX_STEPS = PILES * 5 + 1

POSITION = np.dtype(
    [
        ("beneath", np.uint8, 2 * FACES),
        ("top", np.uint8, PILES),
        ("size", np.uint8, PILES),
        ("up", np.uint8, 4),  # rank on each ace foundation
        ("down", np.uint8, 4),  # rank on each king foundation
        ("key", np.int64),  # hash of the piles, which determine the foundations up to transfers
        ("redeals", np.uint8),
        ("left", np.uint8),
        # How a search came here.
        ("transfers", np.uint8),
        ("step", np.int16),
        ("parent", np.int32),
        ("depth", np.int32),
    ],
    align=True,
)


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
def fits_home(position: Record, card: int) -> bool:
    suit, rank = suit_of(card), rank_of(card)
    return (
        (rank == position.up[suit] + 1)
        | (rank + 1 == position.down[suit])
        | foundations_meet(position, suit)
    )


@inlined
def _card_key(pile: int, index: int, card: int) -> int:
    return scramble(pile << 16 | index << 8 | face_of(card))


@inlined
def _take(position: Record, pile: int) -> int:
    card = position.top[pile]
    position.top[pile] = position.beneath[card]
    position.size[pile] -= 1
    position.key ^= _card_key(pile, position.size[pile], card)
    return card


@inlined
def _put(position: Record, pile: int, card: int) -> None:
    position.key ^= _card_key(pile, position.size[pile], card)
    position.beneath[card] = position.top[pile]
    position.top[pile] = card
    position.size[pile] += 1


@inlined
def _send_home(position: Record, card: int) -> None:
    suit, rank = suit_of(card), rank_of(card)
    if foundations_meet(position, suit):
        position.transfers += max(rank - position.down[suit], position.up[suit] - rank)
        position.up[suit] = position.down[suit] = rank
    elif rank == position.up[suit] + 1:
        position.up[suit] = rank
    else:
        position.down[suit] = rank
    position.left -= 1


@kernel
def rehash(position: Record) -> None:
    key = scramble(-1 - position.redeals)
    for pile in range(PILES):
        card = position.top[pile]
        for index in range(position.size[pile] - 1, -1, -1):
            key ^= _card_key(pile, index, card)
            card = position.beneath[card]
    position.key = key


@inlined
def _redeal(position: Record) -> None:
    for pile in range(PILES):
        if position.size[pile] > 1:
            second = position.top[pile]
            for _ in range(position.size[pile] - 2):
                second = position.beneath[second]
            bottom = position.beneath[second]
            position.beneath[second] = NO_CARD
            position.beneath[bottom] = position.top[pile]
            position.top[pile] = bottom
    position.redeals -= 1
    rehash(position)


@kernel
def play(position: Record, step: int) -> None:
    target = target_of(step)
    if target == REDEAL:
        _redeal(position)
    elif target == HOME:
        _send_home(position, _take(position, source_of(step)))
    else:
        _put(position, target, _take(position, source_of(step)))


@inlined
def key_after(position: Record, step: int) -> int:
    """The key that a step other than a redeal leads to, without playing it."""
    pile, target = source_of(step), target_of(step)
    card = position.top[pile]
    key = position.key ^ _card_key(pile, position.size[pile] - 1, card)
    if target != HOME:
        key ^= _card_key(target, position.size[target], card)
    return key


@kernel
def list_card_steps(position: Record, steps: Array, move_last_cards: bool) -> int:
    """Fill `steps`, pile by pile and home first, and return their number. No redeal is listed.

    Without `move_last_cards`, a pile's last card only goes home. That can lose a win.
    """
    showing = 0
    for pile in range(PILES):
        showing |= 1 << face_of(position.top[pile])
    count = 0
    for pile in range(PILES):
        card = position.top[pile]
        if card == NO_CARD:
            continue
        steps[count] = make_step(pile, HOME)
        count += fits_home(position, card)
        if NEIGHBOURS[face_of(card)] & showing and (move_last_cards or position.size[pile] > 1):
            for target in range(PILES):
                steps[count] = make_step(pile, target)
                count += fits_on(card, position.top[target])
    return count


def new_steps(count: int = MAX_STEPS) -> Array:
    return np.empty(count, np.int16)
