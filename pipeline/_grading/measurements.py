"""Solves and plays one deal."""

from collections.abc import Callable, Mapping

from crescent_core.deals import deal, deal_id
from crescent_core.hints import HintGame, play_hints
from crescent_core.players import play_games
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
    hinted = hint(start, "") if row.get("hint_won") is None else None
    if hinted:
        row |= {"hint_won": hinted.won, "hint_cards_left": hinted.cards_left}
    wins = []
    for player, count in games.items():
        if row.get(f"{player}_games") is None:
            played = play_games(start, player, count, seed)
            row[f"{player}_games"], row[f"{player}_wins"] = played.games, played.wins
            row[f"{player}_cards_left"] = played.cards_left
            if row["verdict"] != "won" and played.solution:
                wins.append(played.solution)
    if row["verdict"] != "won" and hinted and hinted.won:
        wins.append(hinted.moves)
    if wins:
        # A player's win is as good a proof as the solver's.
        if row["verdict"] == "unwinnable":
            raise RuntimeError(f"a player won a deal that was proved lost: {board}")
        shortest = min(wins, key=lambda moves: moves.count(" "))
        row |= solution_columns(Answer("won", shortest, row["nodes"]))
    return row


def warm_up() -> None:
    """Compile or load every kernel, so that workers do not each compile them."""
    # Without redeals the players lose and a proof is begun; with nine, a win is shortened.
    games = {"random": 1, "noisy": 1, "undo": 1}
    for redeals in (0, 9):
        solve_and_play(Position.start(deal(0), redeals), 30_000, games, play_hints, None, 0)
