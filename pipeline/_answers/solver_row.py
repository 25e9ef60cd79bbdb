"""The solver's answer for one game, as a row of `solve --json`.

It stands apart from `rows`, whose graders take longer to import than a deal takes to solve.
"""

from dataclasses import asdict

from crescent_core.rules import Position
from crescent_core.solver import Answer, Goal, solve_position
from pipeline._grading.columns import Row
from pipeline._input import Deal

from .midgame import assess


def solved(game: Deal, nodes: int, midgame: bool, best: Goal | None) -> Row:
    """`midgame` asks for the answer of a game in progress even if no move has been played."""
    start, moves = Position.start(game.board, game.redeal_limit), game.moves.split()
    if not moves and not midgame:
        return asdict(solve_position(start, nodes, best))

    def solve_after(played: int, budget: int) -> Answer:
        position = start.after(" ".join(moves[:played]))
        return solve_position(position, budget, best if played == len(moves) else None)

    prospect = assess(len(moves), nodes, solve_after)
    return {
        "after": game.moves,
        **asdict(prospect.now),
        "last_winnable": prospect.last_winnable,
        "last_solution": prospect.last_solution,
        "lost_from": prospect.lost_from,
    }
