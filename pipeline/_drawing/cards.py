"""What is printed on a card, and a deal's table as coloured text, 80 columns wide at most."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from crescent_core.cards import PILE_SIZE, PILES, SUITS
from crescent_core.notation import parse_board

STARTING_FOUNDATIONS = [rank + suit for rank in "AK" for suit in SUITS]

_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))

_CELL = 4


class Face(NamedTuple):
    rank: str
    symbol: str
    red: bool


def face_of(card: str) -> Face:
    return Face(card[0].replace("T", "10"), _SYMBOLS[card[1]], card[1] in "DH")


def pile_faces(board: str) -> list[list[Face]]:
    """The piles, each with its bottom card first."""
    return [[face_of(card) for card in pile] for pile in parse_board(board)]


def draw_table(board: str, marked: Sequence[tuple[int, int]] = (), *, symbols: bool) -> Text:
    """Without `symbols`, cards are in the plain notation, which any terminal can show.

    A marked card is given by its pile, from 1, and the number of cards on top of it.
    """
    piles = parse_board(board)
    table = Text.assemble(
        "Foundations   ", *(_cell(card, symbols) for card in STARTING_FOUNDATIONS)
    )
    table.append("\n\nPile  ")
    table.append("".join(f"{number:>{_CELL}}" for number in range(1, PILES + 1)), "underline")
    for height in range(PILE_SIZE):
        label = {0: "bottom", PILE_SIZE - 1: "top"}.get(height, "")
        cells = [_cell(pile[height], symbols) for pile in piles]
        for pile, depth in marked:
            if depth == PILE_SIZE - 1 - height:
                cells[pile - 1].highlight_regex(r"\S+", "reverse")
        table.append(Text.assemble(f"\n{label:<6}", *cells, style="bold" if label == "top" else ""))
    return table


def _cell(card: str, symbols: bool) -> Text:
    face = face_of(card)
    name = face.rank + face.symbol if symbols else card
    return Text(name.rjust(_CELL), style="red" if face.red else "")
