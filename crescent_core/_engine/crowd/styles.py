"""What a player cares about, and what a step costs in their eyes."""

import numpy as np

from crescent_core.cards import PILES

from ..compiler import Array, Record, choose, inlined
from ..dice import reduce_below, scramble, wrap
from ..position.steps import (
    FACES,
    HOME,
    NEIGHBOURS,
    NO_CARD,
    face_of,
    rank_of,
    source_of,
    suit_of,
    target_of,
)
from .view import GONE

STYLE = np.dtype(
    [
        ("sight", np.int32),  # positions looked at for one plan; 0 for a player who does not plan
        ("patience", np.int32),  # steps, or plans, without a card home before a redeal
        ("whim", np.int32),  # the most that chance adds to a step's cost
        # What each of these costs.
        ("card", np.int32),
        ("gap", np.int32),  # a card that lies on no neighbour
        ("cover", np.int32),  # a card that lies over a wanted one
        ("lid", np.int32),  # the same, directly on it
        ("bulk", np.int32),  # the square of a pile's size
        ("hole", np.int32),  # an empty pile
        ("step", np.int32),
        ("tries", np.int32),  # of each round
    ],
    align=True,
)

# Each kind of player picks the fields up to `step`, in the order above, from six values.
_BY_EYE = [
    (0, 0, 0, 0, 0, 0),
    (6, 10, 12, 15, 20, 30),
    (4, 10, 25, 25, 60, 60),
    (0, 0, 0, 0, 0, 0),
    (0, 0, 0, 6, 6, 12),
    (0, 0, 0, 3, 3, 8),
    (0, 0, 10, 10, 40, 40),
    (0, 0, 0, 1, 1, 2),
    (0, 0, 0, 0, 10, 10),
    (0, 0, 0, 0, 0, 0),
]
_BY_PLANS = [
    (0, 0, 2, 2, 4, 4),
    (1, 1, 4, 4, 8, 8),
    (20, 20, 30, 30, 40, 40),
    (0, 0, 6, 6, 12, 18),
    (0, 0, 0, 3, 3, 6),
    (0, 0, 0, 0, 6, 6),
    (0, 0, 0, 1, 1, 2),
    (0, 0, 10, 10, 20, 20),
    (0, 0, 0, 1, 1, 3),
]
_SIGHTS = [(3, 5, 8, 10, 12, 14), (16, 20, 24, 32, 40, 50), (64, 80, 100, 128, 160, 240)]
_MENUS = np.array([_BY_EYE, *([sights, *_BY_PLANS] for sights in _SIGHTS)], np.int32)
_KINDS_IN_TURN = np.repeat(np.arange(4), (10, 2, 5, 3))
"""Of twenty players, ten play by eye. Most people are weak players, and their games are cheap."""

_UNDOERS, _TRIES = 4, 3
"""So many of those ten try each round so often."""

MAX_SIGHT = int(_MENUS[:, 0].max())

TIE_BITS = 8
"""Chance is this much finer than costs, so that it also breaks their ties."""

_NEXT_RANK = np.array([-1, 1])
"""On a foundation that falls, and on one that rises. A table needs no branch."""

_ONE_IN_PILE = np.append(1 << 4 * np.arange(PILES), 0)
"""What a wanted card adds to `count_wanted`, by its pile. One that is `GONE` adds nothing."""

_IS_GAP = (~NEIGHBOURS[:, None] >> np.arange(FACES) & 1).astype(np.uint8)
"""By a face and the face beneath it."""
_IS_GAP[:, NO_CARD] = 0


@inlined
def _pick(menus: Array, field: int, salt: int) -> int:
    return menus[field, reduce_below(scramble(wrap(salt, field, 1)), menus.shape[1])]


@inlined
def draw_style(style: Record, player: int, salt: int) -> None:
    turn = player % len(_KINDS_IN_TURN)
    menus = _MENUS[_KINDS_IN_TURN[turn]]
    style.tries = _TRIES if turn < _UNDOERS else 1
    style.sight, style.patience = _pick(menus, 0, salt), _pick(menus, 1, salt)
    style.whim, style.card = _pick(menus, 2, salt), _pick(menus, 3, salt)
    style.gap, style.cover = _pick(menus, 4, salt), _pick(menus, 5, salt)
    style.lid, style.bulk = _pick(menus, 6, salt), _pick(menus, 7, salt)
    style.hole, style.step = _pick(menus, 8, salt), _pick(menus, 9, salt)


@inlined
def _whereabouts(view: Record, card: int) -> int:
    """A byte for each, to be compared at once: its place from the top, which copy, its pile."""
    pile = view.pile[card]
    return view.size[pile] - view.height[card] << 16 | (card & 1) << 8 | pile


@inlined
def nearer_copy(view: Record, face: int) -> tuple[int, int, int]:
    """Of the face's two cards, the one under fewer others: that card, its pile and their number."""
    nearer = min(_whereabouts(view, 2 * face), _whereabouts(view, 2 * face + 1))
    return 2 * face + (nearer >> 8 & 1), nearer & 255, (nearer >> 16) - 1


@inlined
def count_wanted(view: Record, style: Record) -> int:
    """Four bits for each pile: how many foundations wait for a card in it, if the player cares."""
    if not style.cover:
        return 0
    counts = 0
    for suit in range(4):
        for rank in (view.up[suit] + 1, view.down[suit] - 1):
            _, pile, _ = nearer_copy(view, suit * 16 + (rank & 15))
            counts += _ONE_IN_PILE[pile]
    return counts


@inlined
def _more_covers(view: Record, step: int, wanted: int) -> int:
    """How many more cards lie over wanted ones after the step, roughly."""
    source, target = source_of(step), target_of(step)
    card = view.top[source]
    lifted = max(0, (wanted >> 4 * source & 15) - (view.wanted >> face_of(card) & 1))
    if target != HOME:
        return (wanted >> 4 * target & 15) - lifted
    rises = rank_of(card) == view.up[suit_of(card)] + 1
    _, pile, depth = nearer_copy(view, face_of(card) + _NEXT_RANK[int(rises)] & FACES - 1)
    return choose(pile == GONE, 0, depth) - lifted


@inlined
def cost_of_step(view: Record, step: int, style: Record, wanted: int) -> int:
    """By how much the step changes the position's cost. `wanted` is from `count_wanted`."""
    source, target = source_of(step), target_of(step)
    card = view.top[source]
    uncovered, covered = face_of(view.beneath[card]), face_of(view.top[target])
    lids = (view.wanted >> covered & 1) - (view.wanted >> uncovered & 1)
    cost = style.step + style.lid * lids - style.gap * _IS_GAP[face_of(card), uncovered]
    if target == HOME:
        cost += choose(uncovered == NO_CARD, style.hole, 0) - style.card
        cost -= style.bulk * (2 * view.size[source] - 1)
    else:
        cost += 2 * style.bulk * (1 + view.size[target] - view.size[source])
    if style.cover:
        cost += style.cover * _more_covers(view, step, wanted)
    return cost
