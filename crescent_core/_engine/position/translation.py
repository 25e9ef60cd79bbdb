"""Between the reference rules' positions and moves, and the engine's records and steps."""

from collections.abc import Iterable

import numpy as np

from crescent_core._engine.compiler import Record
from crescent_core._moves import REDEAL_MOVE, to_foundation, to_pile, transfer
from crescent_core._referee import Referee
from crescent_core.cards import RANK_OF, SUITS
from crescent_core.rules import Position

from .steps import FACES, HOME, NO_CARD, POSITION, REDEAL, TARGET_BITS, rehash

_FACE_OF = {card: SUITS.index(card[1]) * 16 + rank for card, rank in RANK_OF.items()}


def referee_at(position: Position | Referee) -> Referee:
    return Referee(position.piles, position.foundations, position.redeals_left)


def to_record(position: Position | Referee) -> Record:
    beneath = [NO_CARD] * (2 * FACES)
    copies = [0] * FACES
    tops = []
    for pile in position.piles:
        top = NO_CARD
        for name in pile:
            face = _FACE_OF[name]
            card = face * 2 + copies[face]
            copies[face] += 1
            beneath[card], top = top, card
        tops.append(top)
    record = np.zeros(1, POSITION)[0]
    record["beneath"], record["top"] = beneath, tops
    record["size"] = [len(pile) for pile in position.piles]
    record["up"] = [position.foundations["A" + suit] for suit in SUITS]
    record["down"] = [position.foundations["K" + suit] for suit in SUITS]
    record["redeals"], record["left"] = position.redeals_left, position.cards_left
    rehash(record)
    return record


def spell_out(start: Position | Referee, steps: Iterable[int]) -> list[str]:
    """The single moves that the steps stand for. The reference rules play every one of them."""
    position = referee_at(start)
    moves = []
    for step in steps:
        for move in _moves_of(position, *divmod(int(step), 2**TARGET_BITS)):
            position.play(move)
            moves.append(move)
    return moves


def _moves_of(position: Referee, pile: int, target: int) -> list[str]:
    if target == REDEAL:
        return [REDEAL_MOVE]
    if target != HOME:
        return [to_pile(pile, target)]
    card = position.piles[pile][-1]
    rank, suit = RANK_OF[card], card[1]
    up, down = position.foundations["A" + suit], position.foundations["K" + suit]
    if up + 1 != down:
        return [to_foundation(pile, "A" if rank == up + 1 else "K")]
    if rank > up:
        return [*[transfer(suit, "K")] * (rank - down), to_foundation(pile, "A")]
    return [*[transfer(suit, "A")] * (up - rank), to_foundation(pile, "K")]
