"""What the solver's network sees of a position: three table rows for each card, one for each suit.

Nothing here names a suit, and the two foundations of a suit are treated alike, so what is learned
of one holds for the others.
"""

import numpy as np

from .._cards import ACE, DEALT, KING, PILES
from .compiling import Array, Record, inlined
from .position import FACE_ABOVE, FACE_BELOW, FACES, face_of, fits_on, suit_of

_URGENCIES = 8
_LEVELS = 6  # places from the bottom that are told apart; redeals lift them in this order
_COVERS = 6
_ON_TOP = 1 << (_LEVELS - 1)


def _role(up: int, down: int, rank: int) -> tuple[tuple[str, int, int], int]:
    """What a card of this rank is to its foundations, and the same more coarsely as an urgency."""
    if up + 1 == down:
        return ("met", min(rank - ACE, KING - rank) // 2, 0), 0
    if up < rank < down:
        wait, gap = min(rank - up, down - rank), down - up - 1
        return ("first copy", wait, min((gap - 2 * wait + 2) // 2, 3)), min(wait, 3)
    if up < down:
        gap = down - up - 1
        return ("second copy", min(min(rank - ACE, KING - rank), 2), min(gap // 2, 4)), 7
    wait, behind = (rank - up, KING - rank) if rank > up else (down - rank, rank - ACE)
    urgency = 4 if wait <= 1 else 5 if wait <= 3 else 6
    return ("last copy", min(max(wait, 1), 7), (behind > 0) + (behind > 3)), urgency


def _role_tables() -> tuple[Array, Array, Array]:
    roles, urgencies = np.zeros((2, 256 * 16), np.uint8)
    stages = np.zeros(256, np.uint8)
    role_numbers: dict[tuple[str, int, int], int] = {}
    stage_numbers: dict[tuple[int, int], int] = {}
    for up in range(ACE, KING + 1):
        for down in range(ACE, KING + 1):
            stage = (0, 0) if up + 1 == down else min((up, down), (14 - down, 14 - up))
            stages[up * 16 + down] = stage_numbers.setdefault(stage, len(stage_numbers))
            for rank in range(ACE, KING + 1):
                role, urgencies[(up * 16 + down) * 16 + rank] = _role(up, down, rank)
                number = role_numbers.setdefault(role, len(role_numbers))
                roles[(up * 16 + down) * 16 + rank] = number
    return roles, urgencies, stages


_ROLE, _URGENCY, _STAGE = _role_tables()
# Roughly how long a card of each urgency stays in the way of those beneath it.
_STUBBORNNESS = np.array([0, 0, 1, 2, 0, 1, 2, 3], np.uint8)
_PHASE = np.array([0, 1, 1, 1, 2, 2, 2, 3], np.uint8)

_PLACE_ROWS = int(_STAGE.max()) + 1
_PAIR_ROWS = _PLACE_ROWS + (int(_ROLE.max()) + 1) * _LEVELS * _COVERS
_COMPANY_ROWS = _PAIR_ROWS + _URGENCIES * _URGENCIES * 3 * 3 * 5
ROWS = _COMPANY_ROWS + 4 * _LEVELS * 2 * 2**_LEVELS

CARD_ROWS = 3
FEATURES = np.dtype(
    [
        ("suit", np.uint8, DEALT),
        ("rows", np.uint16, (DEALT, CARD_ROWS)),
        ("role", np.uint8, FACES),
        ("urgency", np.uint8, FACES),
        ("places", np.uint8, FACES),  # bits: at which levels, or on top, a face's copies lie
    ],
    align=True,
)


@inlined
def suit_row(position: Record, suit: int) -> int:
    return _STAGE[position.up[suit] * 16 + position.down[suit]]


@inlined
def _survey(position: Record, features: Record) -> None:
    for suit in range(4):
        first = (position.up[suit] * 16 + position.down[suit]) * 16
        for rank in range(16):
            features.role[suit * 16 + rank] = _ROLE[first + rank]
            features.urgency[suit * 16 + rank] = _URGENCY[first + rank]
            features.places[suit * 16 + rank] = 0
    for pile in range(PILES):
        card = position.top[pile]
        features.places[face_of(card)] |= _ON_TOP
        for index in range(position.size[pile] - 1, -1, -1):
            features.places[face_of(card)] |= 1 << min(index, _LEVELS) & (_ON_TOP - 1)
            card = position.beneath[card]


@inlined
def describe(position: Record, features: Record) -> None:
    """Fill in the suit and the rows of each card that is left."""
    _survey(position, features)
    count = np.uint64(0)
    for pile in range(PILES):
        card = position.top[pile]
        cover = 0  # 0 on top, else 1 and the breaks in the chain of neighbours above
        blockage = 0  # 0 on top, else 1 and the stubbornness of the worst card above
        for index in range(position.size[pile] - 1, -1, -1):
            face, under = face_of(card), position.beneath[card]
            level, urgency = min(index, _LEVELS - 1), features.urgency[face]
            linked = fits_on(card, under)

            place = (features.role[face] * _LEVELS + level) * _COVERS + cover
            kinship = linked + (suit_of(card) == suit_of(under) and index > 0)
            pair = (urgency * _URGENCIES + features.urgency[face_of(under)]) * 3 + kinship
            pair = (pair * 3 + min(index, 2)) * 5 + blockage
            company = features.places[FACE_ABOVE[face]] | features.places[FACE_BELOW[face]]
            company += ((_PHASE[urgency] * _LEVELS + level) * 2 + (cover > 0)) * 2**_LEVELS

            features.suit[count] = suit_of(card)
            features.rows[count, 0] = _PLACE_ROWS + place
            features.rows[count, 1] = _PAIR_ROWS + pair
            features.rows[count, 2] = _COMPANY_ROWS + company
            count += np.uint64(1)
            cover = min(max(cover, 1) + 1 - linked, _COVERS - 1)
            blockage = max(blockage, 1 + _STUBBORNNESS[urgency])
            card = under
