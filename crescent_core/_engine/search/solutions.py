"""From a winning line of engine steps to a solution that a person can watch and trust."""

from crescent_core._engine.compiler import Array
from crescent_core._engine.position.translation import refereed, spell_from, to_record
from crescent_core.rules import Position

from .shortcuts import shorten


def to_solution(start: Position, steps: Array) -> str:
    """Shorten the line, write out its single moves, and have the reference rules replay them."""
    record = to_record(start)
    solution = " ".join(spell_from(record, shorten(record, steps)))
    if not refereed(start, solution).won:
        raise RuntimeError("the engine's solution does not win by the reference rules")
    return solution
