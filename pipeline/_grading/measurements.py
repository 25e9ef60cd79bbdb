"""The simulated players, and what they and the solver find out about one deal."""

import sys
from collections.abc import Callable, Mapping
from typing import NamedTuple

from crescent_core.crowd import plain_moves, play_crowd
from crescent_core.dealer import Estimate
from crescent_core.deals import deal, deal_id
from crescent_core.hints import HintGame, play_hints
from crescent_core.players import Games, play_games
from crescent_core.rules import Position
from crescent_core.solver import Answer, solve_position
from crescent_core.twins import random_twin

from .columns import Row

Hint = Callable[[Position, str], HintGame]
"""Follows a hint to the end, from a deal and the moves already played."""


class Player(NamedTuple):
    title: str
    manner: str


HINT, CROWD = "hint", "crowd"

PLAYERS = {
    "random": Player("Random", "never looks ahead and never undoes"),
    "noisy": Player("Short-sighted", "looks a short way ahead, and misjudges what it sees"),
    HINT: Player("Hints alone", "does what the hint says, in one game a deal"),
    "undo": Player("A few undos", "plans as the hint does, and after a loss backs up a few times"),
    CROWD: Player("The crowd", "is many fallible players, each with a style of their own"),
}

LADDER = {"random": 100, "noisy": 60, "undo": 32}
"""The games of grader 1, and of an audit."""

WITNESSES = {"random": 100, "noisy": 8, "undo": 4}
"""The games of those who have no part in a crowd's grade, and so are evidence for it."""

DETOUR_MOVES = 10
MOST_TRIAL_GAMES = 1000
UNTRIED = dict.fromkeys(("detour_games", "detour_wins", "twin_games", "twin_wins"), 0)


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
    start: Position, nodes: int, games: Mapping[str, int], hint: Hint, known: Row, seed: int
) -> Row:
    """The solver's columns and then `play_deal`'s, unless they are known."""
    if "verdict" not in known:
        known = known | solution_columns(solve_position(start, nodes))
    return play_deal(start, known, games, hint, seed)


def play_deal(start: Position, known: Row, games: Mapping[str, int], hint: Hint, seed: int) -> Row:
    """The columns of the hint and of the players in `games`, unless they are known."""
    board = start.board
    row = {"id": deal_id(board), "board": board, "redeals": start.redeals_left, **known}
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
    if moves is None or len(moves.split()) >= (row.get("solution_moves") or sys.maxsize):
        return row
    if row.get("verdict") == "unwinnable":
        raise RuntimeError(f"a player won a deal that was proved lost: {row['board']}")
    return row | solution_columns(Answer("won", moves, 0)) | {"nodes": row.get("nodes")}


class Trial(NamedTuple):
    """A last test of a deal: hints after a few plain moves ("detour"), or a few undos on its twins.

    It is passed with a number of wins in `wins`.
    """

    kind: str
    games: int
    wins: range

    def passed(self, row: Row) -> bool | None:
        """None while further games could still turn it either way."""
        played, won = row[f"{self.kind}_games"], row[f"{self.kind}_wins"]
        if played > self.games:
            return None  # A longer trial's counts do not tell how its first games went.
        reach = won + self.games - played
        if won >= self.wins.stop or reach < self.wins.start:
            return False
        return True if won in self.wins and reach in self.wins else None

    def hold(self, start: Position, row: Row, hint: Hint, seed: int, whole: bool = False) -> Row:
        """Play from the first game, and unless `whole` only until the result is certain."""
        games, wins = f"{self.kind}_games", f"{self.kind}_wins"
        row = row | {games: 0, wins: 0}
        while row[games] < self.games and (whole or self.passed(row) is None):
            game_seed = seed * MOST_TRIAL_GAMES + row[games]
            if self.kind == "twin":
                row[wins] += play_games(random_twin(start, game_seed), "undo", 1, seed).wins
            else:
                detour = plain_moves(start, DETOUR_MOVES, game_seed)
                game = hint(start, detour)
                row[wins] += game.won
                if game.won and "verdict" in row:
                    row = with_win(row, f"{detour} {game.moves}".strip())
            row[games] += 1
        return row


def warm_up() -> None:
    """Compile or load every kernel, so that workers do not each compile them."""
    # Without redeals the players lose and a proof is begun; with nine, a win is shortened.
    games = {"random": 1, "noisy": 1, "undo": 1}
    for redeals in (0, 9):
        start = Position.start(deal(0), redeals)
        solve_and_play(start, 30_000, games, play_hints, {}, 0)
    play_crowd(start, 1)
    plain_moves(start, 1, 0)
    Estimate("").shuffle("", 0)
