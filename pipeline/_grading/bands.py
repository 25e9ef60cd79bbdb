"""What makes a deal a clear example of its level: a band of difficulty, and a trial."""

from math import ceil, floor
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from .levels import EASY, HARD, MEDIUM
from .trials import MOST_GAMES, Trial


class Band(BaseModel):
    """The deals of one hint result and a range of difficulty, and the trial that they must pass.

    The bar is `bar` wins at difficulty `low`, and rises by `rise` with each point. So a deal near
    a gap needs a more convincing trial than one at the end of the scale.
    """

    model_config = ConfigDict(frozen=True, strict=True, allow_inf_nan=False)

    level: str
    hint_won: bool
    low: float = Field(ge=0, le=100)
    high: float = Field(ge=0, le=100)
    trial: Literal["detour", "twin"]
    games: int = Field(ge=0, le=MOST_GAMES)
    bar: float = Field(ge=-MOST_GAMES, le=MOST_GAMES)
    rise: float = Field(default=0, ge=0, le=MOST_GAMES)

    @property
    def is_to_be_lost(self) -> bool:
        """Whether the bar is the most wins allowed, and not the fewest."""
        return self.level == HARD

    def admits(self, hint_won: bool, difficulty: float) -> bool:
        return hint_won == self.hint_won and self.low <= difficulty <= self.high

    def trial_at(self, difficulty: float) -> Trial:
        bar = min(max(self.bar + self.rise * (difficulty - self.low), 0), self.games)
        wins = range(floor(bar) + 1) if self.is_to_be_lost else range(ceil(bar), self.games + 1)
        return Trial(self.trial, self.games, wins)


WIDEST_BANDS = (
    Band(level=EASY, hint_won=True, low=0, high=34, trial="detour", games=40, bar=0, rise=0.35),
    Band(level=MEDIUM, hint_won=True, low=51, high=65, trial="twin", games=10, bar=4),
    Band(level=MEDIUM, hint_won=False, low=51, high=65, trial="twin", games=10, bar=4),
    Band(level=HARD, hint_won=False, low=74, high=100, trial="twin", games=32, bar=0, rise=0.35),
)
"""A calibration sets two bars and trims Medium. The gaps are the same for every hint."""

GAPS = ((WIDEST_BANDS[0].high, WIDEST_BANDS[1].low), (WIDEST_BANDS[2].high, WIDEST_BANDS[3].low))
