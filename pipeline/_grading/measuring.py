"""Solves and plays one deal."""

from typing import TypedDict

from crescent_core._budgets import DEFAULT_NODES
from crescent_core._dealing import deal, deal_id
from crescent_core._hinting import play_hints
from crescent_core._notation import format_board, parse_board
from crescent_core._playing import play_games
from crescent_core._solving import solve
from crescent_core._verdicts import Answer, Verdict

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
    board = format_board(parse_board(board))
    answer = solve(board, redeals=redeals, nodes=nodes)
    hinted = play_hints(board, redeals=redeals)
    random, noisy, undo = tallies = [
        play_games(board, player, games, redeals=redeals, seed=playout_seed)
        for player, games in GAMES.items()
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
