"""Positions and a plain search for the engine's tests, on the reference rules alone."""

import random
from functools import cache

from crescent_core import Position, deal
from crescent_core._referee import Referee
from crescent_core.cards import ACE, KING, PILES, RANK_OF, RANKS, SUITS, card_of
from crescent_core.hints import play_hints
from crescent_core.notation import MEANINGS, ToPile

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
    reached, seen, moves = {_state_of(start)}, set(), 0
    while reached:
        if not all(piles for piles, _, _ in reached):
            return moves
        seen |= reached
        reached = {after for state in reached for after in _after(state, move_last_cards)} - seen
        moves += 1
    return None


def _state_of(game):
    """The rules care for neither the order of the piles nor the empty ones, which stay empty."""
    piles = tuple(sorted(tuple(pile) for pile in game.piles if pile))
    return piles, tuple(game.foundations.items()), game.redeals_left


@cache
def _moves_among(piles):
    return [
        move
        for move, meaning in MEANINGS.items()
        if getattr(meaning, "pile", 0) < piles and getattr(meaning, "target", 0) < piles
    ]


def _after(state, move_last_cards):
    piles, before = state[0], Referee(*state)
    for move in _moves_among(len(piles)):
        if before.objection(move) is None:
            meaning = MEANINGS[move]
            if move_last_cards or not isinstance(meaning, ToPile) or len(piles[meaning.pile]) > 1:
                game = Referee(*state)
                game.play(move)
                yield _state_of(game)


def twin_of(start, seed, mirrored=True):
    """The same deal with its piles in another order and its suits renamed."""
    dice = random.Random(seed)
    names = (RANKS[::-1] if mirrored else RANKS) + "".join(dice.sample(SUITS, 4))
    piles = start.board.translate(str.maketrans(RANKS + SUITS, names)).split("/")
    return Position.start("/".join(dice.sample(piles, 16)), start.redeals_left)
