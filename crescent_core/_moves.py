"""The four kinds of move. `str` of a move is its notation; piles count from 0 in code only."""

from dataclasses import dataclass
from typing import Literal

Side = Literal["A", "K"]
"""Which of a suit's two foundations: the one that starts with the ace, or with the king."""

SIDES: tuple[Side, Side] = ("A", "K")


def other_side(side: Side) -> Side:
    return "K" if side == "A" else "A"


@dataclass(frozen=True, slots=True)
class ToPile:
    pile: int
    target: int

    def __str__(self) -> str:
        return f"{self.pile + 1}>{self.target + 1}"


@dataclass(frozen=True, slots=True)
class ToFoundation:
    pile: int
    side: Side

    def __str__(self) -> str:
        return f"{self.pile + 1}>{self.side}"


@dataclass(frozen=True, slots=True)
class Transfer:
    """The top card of one foundation goes to the other foundation of its suit."""

    suit: str
    source: Side

    def __str__(self) -> str:
        return f"{self.source}{self.suit}>{other_side(self.source)}"


@dataclass(frozen=True, slots=True)
class Redeal:
    def __str__(self) -> str:
        return "R"


Move = ToPile | ToFoundation | Transfer | Redeal
