"""The aimed shuffle: swaps of two cards, which bring an estimate of ease to a target.

It is frozen, and all in integers, so that it gives the same board on every machine.

The estimate is a sum over pairs of cards: a card with itself, two cards of one pile, and *kin* in
different piles, which share a suit and are at most two ranks apart. A pair's term depends on its
cards' *spots*, their ranks and heights. It names no suit or pile and treats mirrored ranks alike,
so twins have the same estimate. A card is its place in `DEALT_CARDS`.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from crescent_core.cards import DEALT, DEALT_CARDS, KING, PILE_SIZE, PILES, RANK_OF, SUITS

from .compiler import Array, inlined, kernel
from .dice import draw_below, seed_of

_MOST_SWAPS = 60_000
_TOLERANCE = 400
_SWAPS_ON_TARGET = 1000
"""Once there, the deal wanders among all those with its estimate, so that no two are alike."""

# Until then a swap may lead away from the target, by less and less. A plain climb would stall.
_HEAT, _HEAD_START = 5_000_000, 1000

_SAME_PILE, _SAME_PILE_AND_SUIT, _KIN = range(3)
_SPOTS = KING * PILE_SIZE

_RANKS = np.array([RANK_OF[card] - 1 for card in DEALT_CARDS], np.uint8)
_SUITS = np.array([SUITS.index(card[1]) for card in DEALT_CARDS], np.uint8)
_RANKS_ARE_CLOSE = np.array([[(a - b + 2) % KING <= 4 for a in range(KING)] for b in range(KING)])
_ARE_KIN = (_SUITS[:, None] == _SUITS) & _RANKS_ARE_CLOSE[_RANKS][:, _RANKS]
_KIN_COUNTS = _ARE_KIN.sum(axis=1)
_KIN_FIRST = np.argsort(~_ARE_KIN, axis=1, kind="stable").astype(np.uint8)


def _describe(lie: int, rank: int, height: int, other_rank: int, other_height: int) -> Array:
    """A pair's two features: a fine one of its ranks, and a fine one of its heights."""
    if lie == _KIN:
        return (0, lie, rank, other_rank, height, other_height), (1, lie, height, other_height)
    ends = min(rank, KING - 1 - rank), min(other_rank, KING - 1 - other_rank)
    if height == other_height:
        return (2, ends[0], height), (3, ends[0])
    by_ranks = 0, lie, rank, other_rank, height - other_height
    return by_ranks, (1, lie, ends[0] // 2, ends[1] // 2, height, other_height)


def _number_features() -> Array:
    """The two features' numbers, by how the cards lie and their spots. 0 is for no pair."""
    numbers, found = np.zeros((2, 3, _SPOTS, _SPOTS), np.intp), {(): 0}
    spots = list(enumerate(product(range(KING), range(PILE_SIZE))))
    for lie, (spot, (rank, height)), (other, (other_rank, other_height)) in product(
        range(3), spots, spots
    ):
        is_alone = lie == _SAME_PILE_AND_SUIT and spot == other
        is_pair = _RANKS_ARE_CLOSE[rank, other_rank] if lie == _KIN else height != other_height
        if spot <= other and (is_alone or is_pair):
            mirrored = (KING - 1 - rank, height), (KING - 1 - other_rank, other_height)
            alike = [((rank, height), (other_rank, other_height)), mirrored]
            views = [_describe(lie, *a, *b) for pair in alike for a, b in (pair, pair[::-1])]
            both = [found.setdefault(min(names), len(found)) for names in zip(*views, strict=True)]
            numbers[:, lie, spot, other] = numbers[:, lie, other, spot] = both
    return numbers


_FEATURES = _number_features()
FEATURE_COUNT = int(_FEATURES.max()) + 1
_FIRST, _SECOND = np.triu_indices(DEALT)


def count_features(dealt: list[int]) -> Array:
    """The cards lie pile by pile, bottom first."""
    cards = np.array(dealt)
    shares_pile = _FIRST // PILE_SIZE == _SECOND // PILE_SIZE
    counted = shares_pile | _ARE_KIN[cards[_FIRST], cards[_SECOND]]
    first, second = _FIRST[counted], _SECOND[counted]
    lie = np.where(shares_pile[counted], _SUITS[cards[first]] == _SUITS[cards[second]], _KIN)
    spots = _RANKS[cards] * PILE_SIZE + np.arange(DEALT) % PILE_SIZE
    features = _FEATURES[:, lie, spots[first], spots[second]]
    return np.bincount(features.ravel(), minlength=FEATURE_COUNT)


def terms_of(weights: list[int]) -> Array:
    padded = np.array(weights + [0] * FEATURE_COUNT)
    return np.ascontiguousarray(padded[_FEATURES].sum(axis=0), np.int32)


class _Deal(NamedTuple):
    cards: Array  # by place
    piles: Array  # by card, as are the spots; `PILES` for one that is off the table
    spots: Array
    terms: Array


def aimed_shuffle(terms: Array, target: int, key: str) -> tuple[Array, int]:
    """The cards, as `count_features` takes them, and their estimate."""
    cards, piles = np.arange(DEALT, dtype=np.uint8), np.full(DEALT, PILES, np.uint8)
    deal = _Deal(cards, piles, np.zeros(DEALT, np.uint8), terms)
    return cards, _shuffle(deal, target, np.array([seed_of(key)], np.int64))


@inlined
def _worth(deal: _Deal, card: int) -> int:
    """The terms of the card's pairs with itself and with the cards on the table."""
    pile, spot, worth = deal.piles[card], deal.spots[card], 0
    for height in range(PILE_SIZE):
        other = deal.cards[pile * PILE_SIZE + height]
        lie = _SAME_PILE_AND_SUIT if _SUITS[other] == _SUITS[card] else _SAME_PILE
        worth += deal.terms[lie, spot, deal.spots[other]] * (deal.piles[other] == pile)
    for at in range(_KIN_COUNTS[card]):
        other = _KIN_FIRST[card, at]
        is_elsewhere = (deal.piles[other] != pile) & (deal.piles[other] != PILES)
        worth += deal.terms[_KIN, spot, deal.spots[other]] * is_elsewhere
    return worth


@inlined
def _put(deal: _Deal, card: int, place: int) -> None:
    deal.cards[place], deal.piles[card] = card, place // PILE_SIZE
    deal.spots[card] = _RANKS[card] * PILE_SIZE + place % PILE_SIZE


@inlined
def _swap(deal: _Deal, place: int, other_place: int) -> int:
    """Both cards are lifted and put down in turn. Returns the change in the estimate."""
    card, other = deal.cards[place], deal.cards[other_place]
    change = -_worth(deal, card)
    deal.piles[card] = PILES
    change -= _worth(deal, other)
    _put(deal, other, place)
    deal.cards[other_place] = card
    change += _worth(deal, other)
    _put(deal, card, other_place)
    return change + _worth(deal, card)


@kernel
def _shuffle(deal: _Deal, target: int, dice: Array) -> int:
    cards, estimate, on_target = deal.cards, 0, 0
    for place in range(DEALT):
        chosen = place + draw_below(dice, DEALT - place)
        cards[place], cards[chosen] = cards[chosen], cards[place]
        _put(deal, cards[place], place)
        estimate += _worth(deal, cards[place])
    for swap in range(_MOST_SWAPS):
        place = draw_below(dice, DEALT)
        other_place = (place + 1 + draw_below(dice, DEALT - 1)) % DEALT
        card, other = cards[place], cards[other_place]
        changed = estimate + _swap(deal, place, other_place)
        leeway = abs(estimate - target) + draw_below(dice, _HEAT // (_HEAD_START + swap))
        if abs(changed - target) <= (_TOLERANCE if on_target else leeway):
            estimate = changed
        else:
            _put(deal, card, place)
            _put(deal, other, other_place)
        on_target += abs(estimate - target) <= _TOLERANCE
        if on_target == _SWAPS_ON_TARGET:
            break
    return estimate
