"""From a winning line of engine steps to a solution that a person can watch and trust."""

from ._engine.compiling import Array
from ._engine.shortening import shorten
from ._engine.translating import spell_out, to_record
from ._moves import Move, ToFoundation, Transfer
from ._notation import format_moves
from ._rules import Position


def to_solution(start: Position, steps: Array) -> str:
    """Shorten the line, write out its single moves, and have the reference rules replay them."""
    moves = _without_returns(start, spell_out(start, shorten(to_record(start), steps)))
    position = start.copy()
    for move in moves:
        position.play(move)
    if not position.is_won():
        raise RuntimeError("the engine's solution does not win by the reference rules")
    return format_moves(moves)


def _without_returns(start: Position, moves: list[Move]) -> list[Move]:
    """A card that goes to the ace foundation only to be transferred goes to the king's at once."""
    position = start.copy()
    kept: list[Move] = []
    latest: dict[str, int] = {}  # where in `kept` each suit's foundations last changed
    for move in moves:
        if isinstance(move, ToFoundation):
            latest[position.piles[move.pile][-1].suit] = len(kept)
        position.play(move)
        if isinstance(move, Transfer) and (at := latest.pop(move.suit, None)) is not None:
            arrival = kept[at]
            if isinstance(arrival, ToFoundation) and arrival.side == move.source == "A":
                kept[at] = ToFoundation(arrival.pile, "K")
                continue
        kept.append(move)
    return kept
