"""Solves and plays one deal."""

import sys
from collections.abc import Callable, Mapping

from crescent_core.crowd import plain_moves, play_crowd
from crescent_core.deals import deal, deal_id
from crescent_core.hints import HintGame, play_hints
from crescent_core.players import Games, play_games
from crescent_core.rules import Position
from crescent_core.solver import Answer, solve_position

from .columns import Row

Hint = Callable[[Position, str], HintGame]
"""Follows a hint to the end, from a deal and the moves already played."""


def solution_columns(answer: Answer) -> Row:
    moves = None if answer.solution is None else answer.solution.split()
    return {
        "verdict": answer.verdict,
        "solution": answer.solution,
        "solution_moves": None if moves is None else len(moves),
        "redeals_used": None if moves is None else moves.count("R"),
        "nodes": answer.nodes,
    }


def solve_and_play(
    start: Position, nodes: int, games: Mapping[str, int], hint: Hint, known: Row | None, seed: int
) -> Row:
    """The columns of the solver, the hint and the players in `games`, unless they are known."""
    board = start.board
    row = {"id": deal_id(board), "board": board, "redeals": start.redeals_left, **(known or {})}
    if "verdict" not in row:
        row |= solution_columns(solve_position(start, nodes))
    if row.get("hint_won") is None:
        hinted = hint(start, "")
        row |= {"hint_won": hinted.won, "hint_cards_left": hinted.cards_left}
        row = with_win(row, hinted.moves if hinted.won else None)
    for player, count in games.items():
        if row.get(f"{player}_games") is None:
            played = play_games(start, player, count, seed)
            row = with_win(row | games_columns(player, played), played.solution)
    return row


def games_columns(player: str, played: Games) -> Row:
    figures = {"games": played.games, "wins": played.wins, "cards_left": played.cards_left}
    return {f"{player}_{name}": figure for name, figure in figures.items()}


def with_win(row: Row, moves: str | None) -> Row:
    """A player's win is as good a proof as the solver's, and the shorter of the two is kept."""
    if moves is None or len(moves.split()) >= (row["solution_moves"] or sys.maxsize):
        return row
    if row["verdict"] == "unwinnable":
        raise RuntimeError(f"a player won a deal that was proved lost: {row['board']}")
    return row | solution_columns(Answer("won", moves, row["nodes"]))


def warm_up() -> None:
    """Compile or load every kernel, so that workers do not each compile them."""
    # Without redeals the players lose and a proof is begun; with nine, a win is shortened.
    games = {"random": 1, "noisy": 1, "undo": 1}
    for redeals in (0, 9):
        start = Position.start(deal(0), redeals)
        solve_and_play(start, 30_000, games, play_hints, None, 0)
    play_crowd(start, 1)
    plain_moves(start, 1, 0)
