"""The last test of a deal that lies in a band: does it behave as its level promises?"""

from typing import NamedTuple

from crescent_core.crowd import plain_moves
from crescent_core.players import play_games
from crescent_core.rules import Position
from crescent_core.twins import random_twin

from .columns import Row
from .measurements import Hint, with_win

DETOUR_MOVES = 10
MOST_GAMES = 1000


class Trial(NamedTuple):
    """`kind` is one of the roster's `TRIALS`. It is passed with a number of wins in `wins`."""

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
            game_seed = seed * MOST_GAMES + row[games]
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
