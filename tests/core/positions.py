"""Positions and a plain search for the engine's tests, on the reference rules alone."""

import random
from functools import cache

from crescent_core import Position, deal
from crescent_core._referee import Referee
from crescent_core.cards import ACE, KING, PILES, RANK_OF, SUITS, card_of
from crescent_core.hints import play_hints
from crescent_core.notation import to_foundation, to_pile, transfer

# Every win from these moves a pile's last card onto another pile.
LAST_CARD_ENDINGS = [
    ("6C2D/3C5C4CAC7C2C/AD", 3),
    ("AD/6C2D/4C5C3CAC7C2C", 3),
    ("6C2D/5C4C3CACAH7C2C/AD", 3),
    ("2D/AH/3D6C/2H3C5C4CACAD7C3H2C", 4),
]


def start_of(seed, number=1, redeals=4):
    return Position.start(deal(seed, number), redeals)


def hinted_position(seed, moves):
    """Where the hints lead in that many moves."""
    start = start_of(seed)
    return start.after(" ".join(play_hints(start).moves.split()[:moves]))


def position_of(piles, redeals=0, **tops):
    """An ending from piles such as "2C3C/4C". A suit's foundations wait for just its cards there,
    unless their top ranks are given, as in `C=(6, 8)`."""
    cards = [[pile[at : at + 2] for at in range(0, len(pile), 2)] for pile in piles.split("/")]
    ranks = []
    for suit in SUITS:
        left = {RANK_OF[card] for pile in cards for card in pile if card[1] == suit}
        home = set(range(ACE, KING + 1)) - left
        ranks += tops.get(suit) or (max(home, default=0), min(home, default=0))
    return Position((*map(tuple, cards), *[()] * (PILES - len(cards))), tuple(ranks), redeals)


def small_position(seed, cards=8):
    """A random ending of about that many cards, with suits before, at and after their meeting."""
    dice = random.Random(seed)
    redeals, tops, left = dice.choice([0, 0, 1, 2]), {}, []
    for suit in SUITS:
        up, down = KING, ACE
        if suit == "C" and dice.random() < 0.1:
            up = dice.randint(ACE, KING - 2)
            down = up + dice.randint(1, 2)
        elif len(left) < cards:
            count = dice.randint(2, min(7, cards - len(left) + 1))
            low = dice.randint(0, count)
            up, down = KING - (count - low), ACE + low
        tops[suit] = up, down
        left += [card_of(rank, suit) for rank in (*range(up + 1, KING + 1), *range(ACE, down))]
    dice.shuffle(left)
    used, piles = dice.sample(range(PILES), dice.randint(2, 4)), [""] * PILES
    for card in left:
        piles[dice.choice(used)] += card
    return position_of("/".join(piles), redeals, **tops)


def line_of(position, solution):
    """Each position before a move of a solution, which must win."""
    for move in solution.split():
        yield position
        position = position.play(move)
    assert position.won


def can_be_won(start, move_last_cards=True):
    return fewest_moves(start, move_last_cards) is not None


@cache
def fewest_moves(start, move_last_cards=True):
    """Search every legal single move, with no cut at all unless last cards are held back."""
    reached, seen, moves = {start}, {start}, 0
    while reached:
        if any(position.won for position in reached):
            return moves
        reached = {
            position.play(move)
            for position in reached
            for move in _legal_moves(position, move_last_cards)
        } - seen
        seen |= reached
        moves += 1
    return None


_OTHER_MOVES = [*(transfer(suit, side) for suit in SUITS for side in "AK"), "R"]


def _legal_moves(position, move_last_cards):
    """`legal_moves` without asking about the empty piles, which are most of an ending's."""
    referee = Referee(position.piles, position.foundations, position.redeals_left)
    piles = [number for number, pile in enumerate(position.piles) if pile]
    movable = [pile for pile in piles if move_last_cards or len(position.piles[pile]) > 1]
    moves = [to_foundation(pile, side) for pile in piles for side in "AK"]
    moves += [to_pile(pile, target) for pile in movable for target in piles]
    return [move for move in moves + _OTHER_MOVES if referee.objection(move) is None]
