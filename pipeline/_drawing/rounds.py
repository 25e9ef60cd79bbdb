"""A solution told round by round."""

from typing import TypedDict

from crescent_core._moves import Redeal
from crescent_core._notation import format_moves, parse_board, parse_moves
from crescent_core._rules import Position


class Round(TypedDict):
    """A round's moves, with the redeal that ends it, and the cards then left in the piles."""

    moves: str
    cards_left: int


def solution_rounds(board: str, solution: str, redeals: int) -> list[Round]:
    position = Position(parse_board(board), redeals)
    moves = parse_moves(solution)
    rounds: list[Round] = []
    start = 0
    for played, move in enumerate(moves, 1):
        position.play(move)
        if isinstance(move, Redeal) or played == len(moves):
            rounds.append(
                {"moves": format_moves(moves[start:played]), "cards_left": position.cards_left()}
            )
            start = played
    return rounds
