"""Positions and a plain search for the engine's tests, on the reference rules alone."""

import random

from crescent_core._moves import Redeal, ToFoundation, ToPile, Transfer
from crescent_core.cards import ACE, KING, PILES, RANKS, SUITS, Card
from crescent_core.rules import Position


def position_of(piles, redeals=0):
    """An ending from piles such as "2C3C/4C". Each suit's foundations wait for just those cards."""
    cards = [
        [Card(RANKS.index(pile[at]) + 1, pile[at + 1]) for at in range(0, len(pile), 2)]
        for pile in piles.split("/")
    ]
    position = Position(cards + [[]] * (PILES - len(cards)), redeals)
    for suit in SUITS:
        left = {card.rank for pile in cards for card in pile if card.suit == suit}
        home = set(range(ACE, KING + 1)) - left
        position.foundations[suit, "A"], position.foundations[suit, "K"] = (
            max(home, default=0),
            min(home, default=0),
        )
    return position


def small_position(seed, cards=8):
    """A random ending of about that many cards, with suits before, at and after their meeting."""
    dice = random.Random(seed)
    position = Position([[]] * PILES, dice.choice([0, 0, 1, 2]))
    left = []
    for suit in SUITS:
        up, down = KING, ACE
        if suit == "C" and dice.random() < 0.1:
            up = dice.randint(ACE, KING - 2)
            down = up + dice.randint(1, 2)
        elif len(left) < cards:
            count = dice.randint(2, min(7, cards - len(left) + 1))
            low = dice.randint(0, count)
            up, down = KING - (count - low), ACE + low
        position.foundations[suit, "A"], position.foundations[suit, "K"] = up, down
        left += [Card(rank, suit) for rank in (*range(up + 1, KING + 1), *range(ACE, down))]
    dice.shuffle(left)
    piles = dice.sample(range(PILES), dice.randint(2, 4))
    for card in left:
        position.piles[dice.choice(piles)].append(card)
    return position


def can_be_won(start, move_last_cards=True):
    """Search every legal single move, with no cut at all unless last cards are held back."""
    waiting, seen = [start], set()
    while waiting:
        position = waiting.pop()
        if position.won:
            return True
        for move in _legal_moves(position, move_last_cards):
            after = position.copy()
            after.play(move)
            key = (*map(tuple, after.piles), *after.foundations.values(), after.redeals_left)
            if key not in seen:
                seen.add(key)
                waiting.append(after)
    return False


def _legal_moves(position, move_last_cards):
    """`legal_moves` without asking about the empty piles, which are most of an ending's."""
    piles = [number for number, pile in enumerate(position.piles) if pile]
    movable = [pile for pile in piles if move_last_cards or len(position.piles[pile]) > 1]
    moves = [ToFoundation(pile, side) for pile in piles for side in "AK"]
    moves += [ToPile(pile, target) for pile in movable for target in piles]
    moves += [*(Transfer(suit, side) for suit in SUITS for side in "AK"), Redeal()]
    return [move for move in moves if position.objection(move) is None]
