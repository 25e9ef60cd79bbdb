"""The hint, which depends on the deal and the moves that stand. docs/hint.md specifies it."""

from dataclasses import dataclass

from .rules import Position

__all__ = ["HINT_VERSION", "HintGame", "next_hint", "play_hints"]

HINT_VERSION = 1
"""Raise it whenever any hint changes: Easy's promise holds for one hint only."""


@dataclass(frozen=True)
class HintGame:
    won: bool
    moves: str
    cards_left: int


def next_hint(start: Position, after: str = "") -> str | None:
    """The hinted move after the moves `after`, or None when the hint has nothing."""
    from ._engine.players.guide import Guide

    return Guide(start, after).hint()


def play_hints(start: Position, after: str = "") -> HintGame:
    """Do exactly what the hint says until it has nothing. The reference rules play each move."""
    from ._engine.players.guide import Guide

    guide, moves = Guide(start, after), []
    while move := guide.hint():
        guide.play(move)
        moves.append(move)
    cards_left = guide.referee.cards_left
    return HintGame(cards_left == 0, " ".join(moves), cards_left)
