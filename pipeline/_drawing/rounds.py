"""A solution told round by round."""

from typing import TypedDict

from crescent_core.rules import Position


class Round(TypedDict):
    """A round's moves, with the redeal that ends it, and the cards then left in the piles."""

    moves: str
    cards_left: int


def solution_rounds(board: str, solution: str, redeals: int) -> list[Round]:
    position = Position.start(board, redeals)
    rounds: list[Round] = []
    for moves in filter(None, solution.replace("R", "R\n").split("\n")):
        position = position.after(moves)
        rounds.append({"moves": moves.strip(), "cards_left": position.cards_left})
    return rounds
