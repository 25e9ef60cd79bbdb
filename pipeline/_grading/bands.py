"""What makes a deal a clear example of its level: a band of difficulty, and a trial."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from crescent_core.crowd import plain_moves
from crescent_core.players import play_games
from crescent_core.rules import Position
from crescent_core.twins import random_twin

from .columns import Row
from .levels import EASY, HARD, LEVELS, MEDIUM
from .measurements import Hint, with_win

DETOUR_MOVES = 10

_MOST_GAMES = 1000


class Band(BaseModel):
    """The deals of one hint result and a range of difficulty that pass a trial."""

    model_config = ConfigDict(frozen=True, strict=True, allow_inf_nan=False)

    level: str = Field(pattern=f"^({'|'.join(LEVELS)})$")
    hint_won: bool
    low: float = Field(ge=0, le=100)
    high: float = Field(ge=0, le=100)
    trial: Literal["detour", "twin"]
    games: int = Field(ge=0, le=_MOST_GAMES)
    fewest_wins: int = Field(ge=0, le=_MOST_GAMES)
    most_wins: int = Field(ge=0, le=_MOST_GAMES)

    def admits(self, hint_won: bool, difficulty: float) -> bool:
        return hint_won == self.hint_won and self.low <= difficulty <= self.high

    def passed(self, row: Row) -> bool | None:
        """None while the trial's further games could still go either way."""
        played, wins = row[f"{self.trial}_games"], row[f"{self.trial}_wins"]
        if played > self.games:
            return None  # Another calibration's trial: its counts do not tell how ours went.
        reach = wins + self.games - played
        if wins > self.most_wins or reach < self.fewest_wins:
            return False
        return True if wins >= self.fewest_wins and reach <= self.most_wins else None

    def hold_trial(
        self, start: Position, row: Row, hint: Hint, seed: int, to_the_end: bool = False
    ) -> Row:
        """Play from the first game, and only until the result is certain."""
        games, wins = f"{self.trial}_games", f"{self.trial}_wins"
        row = row | {games: 0, wins: 0}
        while row[games] < self.games and (to_the_end or self.passed(row) is None):
            game_seed = seed * _MOST_GAMES + row[games]
            if self.trial == "twin":
                row[wins] += play_games(random_twin(start, game_seed), "undo", 1, seed).wins
            else:
                detour = plain_moves(start, DETOUR_MOVES, game_seed)
                game = hint(start, detour)
                row[wins] += game.won
                if game.won and "verdict" in row:
                    row = with_win(row, f"{detour} {game.moves}".strip())
            row[games] += 1
        return row


def _band(level: str, hint_won: bool, *limits: float, trial: str, games: int, wins: range) -> Band:
    low, high = map(float, limits)
    fields = {"level": level, "hint_won": hint_won, "low": low, "high": high, "trial": trial}
    return Band.model_validate(
        fields | {"games": games, "fewest_wins": wins[0], "most_wins": wins[-1]}
    )


WIDEST_BANDS = (
    _band(EASY, True, 0, 30, trial="detour", games=32, wins=range(33)),
    _band(MEDIUM, True, 45, 59, trial="twin", games=8, wins=range(4, 9)),
    _band(MEDIUM, False, 45, 59, trial="twin", games=8, wins=range(4, 9)),
    _band(HARD, False, 72, 100, trial="twin", games=32, wins=range(33)),
)
"""A calibration narrows these. The gaps between them are the same for every hint."""

GAPS = ((WIDEST_BANDS[0].high, WIDEST_BANDS[1].low), (WIDEST_BANDS[2].high, WIDEST_BANDS[3].low))
