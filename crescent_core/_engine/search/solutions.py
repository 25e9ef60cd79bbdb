"""From a winning line of engine steps to a solution that a person can watch and trust."""

from crescent_core._engine.compiler import Array
from crescent_core._engine.position.translation import referee_at, spell_out, to_record
from crescent_core._moves import MEANINGS, ToFoundation, Transfer, to_foundation
from crescent_core.rules import Position

from .shortcuts import shorten


def to_solution(start: Position, steps: Array) -> str:
    """Shorten the line, write out its single moves, and have the reference rules replay them."""
    moves = _without_returns(start, spell_out(start, shorten(to_record(start), steps)))
    position = referee_at(start)
    for move in moves:
        position.play(move)
    if position.cards_left:
        raise RuntimeError("the engine's solution does not win by the reference rules")
    return " ".join(moves)


def _without_returns(start: Position, moves: list[str]) -> list[str]:
    """A card that goes to the ace foundation only to be transferred goes to the king's at once."""
    position = referee_at(start)
    kept: list[str] = []
    latest: dict[str, int] = {}  # where in `kept` each suit's foundations last changed
    for text in moves:
        move = MEANINGS[text]
        if isinstance(move, ToFoundation):
            latest[position.piles[move.pile][-1][1]] = len(kept)
        position.play(text)
        if isinstance(move, Transfer) and (at := latest.pop(move.suit, None)) is not None:
            arrival = MEANINGS[kept[at]]
            if isinstance(arrival, ToFoundation) and arrival.side == move.source == "A":
                kept[at] = to_foundation(arrival.pile, "K")
                continue
        kept.append(text)
    return kept
