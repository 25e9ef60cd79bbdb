"""What the solver's network sees of a position: two table rows for each card, one for each suit.

Nothing here names a suit, and the two foundations of a suit are treated alike, so what is learned
of one holds for the others.
"""

import numpy as np

from crescent_core.cards import ACE, KING

from ..compiler import Array, inlined

_URGENCIES = 8
_LEVELS = 6  # places from the bottom that are told apart; redeals lift them in this order
_COVERS = 6


def _role(up: int, down: int, rank: int) -> tuple[tuple[str, int, int], int]:
    """What a card of this rank is to its foundations, and the same more coarsely as an urgency."""
    if up + 1 == down:
        transfers = max(rank - down, up - rank)
        return ("met", min(rank - ACE, KING - rank) // 3, min(transfers, 4)), 0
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
    tops_rows = np.zeros(256, np.uint8)
    role_numbers: dict[tuple[str, int, int], int] = {}
    tops_numbers: dict[tuple[int, int], int] = {}
    for up in range(ACE, KING + 1):
        for down in range(ACE, KING + 1):
            tops = min((up, down), (14 - down, 14 - up))
            tops_rows[up * 16 + down] = tops_numbers.setdefault(tops, len(tops_numbers))
            for rank in range(ACE, KING + 1):
                role, urgencies[(up * 16 + down) * 16 + rank] = _role(up, down, rank)
                number = role_numbers.setdefault(role, len(role_numbers))
                roles[(up * 16 + down) * 16 + rank] = number
    return roles, urgencies, tops_rows


_ROLE, _URGENCY, _TOPS_ROW = _role_tables()
# Roughly how long a card of each urgency stays in the way of those beneath it, from 1.
_STUBBORNNESS = np.array([1, 1, 2, 3, 1, 2, 3, 4], np.uint8)
_BLOCKAGES = int(_STUBBORNNESS.max()) + 1

_PLACE_ROWS = int(_TOPS_ROW.max()) + 1
_PAIR_ROWS = _PLACE_ROWS + (int(_ROLE.max()) + 1) * _LEVELS * _COVERS
ROWS = _PAIR_ROWS + _URGENCIES * _URGENCIES * 3 * 3 * _BLOCKAGES


@inlined
def suit_row(tops: int, suit: int) -> int:
    return _TOPS_ROW[tops >> suit * 8 & 255]


@inlined
def _role_index(tops: int, face: int) -> int:
    return (tops >> (face >> 4) * 8 & 255) << 4 | face & 15


@inlined
def describe_card(piles: Array, pile: int, tops: int, above: int) -> tuple[int, int, int]:
    """The two rows of a pile's uppermost card, and what lies `above` the card beneath it.

    Above a top card is 0. Otherwise it is the cover, which is 1 and the breaks in the chain of
    neighbours above, with the blockage, which is the stubbornness of the worst card above.
    """
    cover, blockage = above >> 3, above & 7
    face, under, index = piles[pile].face, piles[piles[pile].below].face, piles[pile].size - 1
    role_index, linked = _role_index(tops, face), piles[pile].kinship >> 1
    urgency = _URGENCY[role_index]
    place = (_ROLE[role_index] * _LEVELS + min(index, _LEVELS - 1)) * _COVERS + cover
    pair = (urgency * _URGENCIES + _URGENCY[_role_index(tops, under)]) * 3 + piles[pile].kinship
    cover = min(max(cover, 1) + 1 - linked, _COVERS - 1)
    return (
        _PLACE_ROWS + place,
        _PAIR_ROWS + (pair * 3 + min(index, 2)) * _BLOCKAGES + blockage,
        cover << 3 | max(blockage, _STUBBORNNESS[urgency]),
    )
