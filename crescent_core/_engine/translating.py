"""Between the reference rules' positions and moves, and the engine's records and steps."""

from collections.abc import Iterable

import numpy as np

from .._cards import SUITS
from .._moves import Move, Redeal, ToFoundation, ToPile, Transfer
from .._rules import Position
from .compiling import Record
from .position import FACES, HOME, NO_CARD, POSITION, REDEAL, TARGET_BITS, rehash


def to_record(position: Position) -> Record:
    beneath = [NO_CARD] * (2 * FACES)
    copies = [0] * FACES
    tops = []
    for pile in position.piles:
        top = NO_CARD
        for rank, suit in pile:
            face = SUITS.index(suit) * 16 + rank
            card = face * 2 + copies[face]
            copies[face] += 1
            beneath[card], top = top, card
        tops.append(top)
    record = np.zeros(1, POSITION)[0]
    record["beneath"], record["top"] = beneath, tops
    record["size"] = [len(pile) for pile in position.piles]
    record["up"] = [position.foundations[suit, "A"] for suit in SUITS]
    record["down"] = [position.foundations[suit, "K"] for suit in SUITS]
    record["redeals"], record["left"] = position.redeals_left, position.cards_left()
    rehash(record)
    return record


def spell_out(start: Position, steps: Iterable[int]) -> list[Move]:
    """The single moves that the steps stand for. The reference rules play every one of them."""
    position = start.copy()
    moves = []
    for step in steps:
        for move in _moves_of(position, *divmod(int(step), 2**TARGET_BITS)):
            position.play(move)
            moves.append(move)
    return moves


def _moves_of(position: Position, pile: int, target: int) -> list[Move]:
    if target == REDEAL:
        return [Redeal()]
    if target != HOME:
        return [ToPile(pile, target)]
    rank, suit = position.piles[pile][-1]
    up, down = position.foundations[suit, "A"], position.foundations[suit, "K"]
    if up + 1 != down:
        return [ToFoundation(pile, "A" if rank == up + 1 else "K")]
    if rank > up:
        return [*[Transfer(suit, "K")] * (rank - down), ToFoundation(pile, "A")]
    return [*[Transfer(suit, "A")] * (up - rank), ToFoundation(pile, "K")]
