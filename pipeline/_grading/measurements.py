"""Solves and plays one deal."""

from typing import TypedDict

from crescent_core.deals import deal, deal_id
from crescent_core.hints import play_hints
from crescent_core.players import play_games
from crescent_core.rules import Position
from crescent_core.solver import DEFAULT_NODES, Answer, Verdict, solve_position

from .columns import Measurements

GAMES = {"random": 100, "noisy": 60, "undo": 32}


class SolutionColumns(TypedDict):
    verdict: Verdict
    solution: str | None
    solution_moves: int | None
    redeals_used: int | None
    nodes: int


def solution_columns(answer: Answer) -> SolutionColumns:
    moves = None if answer.solution is None else answer.solution.split()
    return SolutionColumns(
        verdict=answer.verdict,
        solution=answer.solution,
        solution_moves=None if moves is None else len(moves),
        redeals_used=None if moves is None else moves.count("R"),
        nodes=answer.nodes,
    )


def measure(
    board: str, redeals: int, nodes: int = DEFAULT_NODES, playout_seed: int = 0
) -> Measurements:
    start = Position.start(board, redeals)
    board = start.board
    answer = solve_position(start, nodes)
    hinted = play_hints(start)
    random, noisy, undo = tallies = [
        play_games(start, player, games, playout_seed) for player, games in GAMES.items()
    ]
    if answer.verdict != "won":
        # A player's win is as good a proof as the solver's.
        found = [tally.solution for tally in tallies if tally.solution]
        if found := found + [hinted.moves] * hinted.won:
            if answer.verdict == "unwinnable":
                raise RuntimeError(f"a player won a deal that was proved lost: {board}")
            answer = Answer("won", min(found, key=lambda moves: moves.count(" ")), answer.nodes)
    return Measurements(
        id=deal_id(board),
        board=board,
        redeals=redeals,
        **solution_columns(answer),
        hint_won=hinted.won,
        hint_cards_left=hinted.cards_left,
        random_games=random.games,
        random_wins=random.wins,
        random_cards_left=random.cards_left,
        noisy_games=noisy.games,
        noisy_wins=noisy.wins,
        noisy_cards_left=noisy.cards_left,
        undo_games=undo.games,
        undo_wins=undo.wins,
        undo_cards_left=undo.cards_left,
    )


def warm_up() -> None:
    """Compile or load every kernel, so that workers do not each compile them."""
    # Without redeals the players lose and a proof is begun; with nine, a win is shortened.
    measure(deal(0), redeals=0, nodes=30_000)
    measure(deal(0), redeals=9)
