"""What is kept of a log beside its deals' ratings. Nothing in it tells one player from another."""

from pydantic import BaseModel, ValidationInfo, field_validator

from pipeline._grading.levels import EASY, HARD, MEDIUM, SAME_WITHIN

CURVE_DIFFICULTIES = (5, *range(10, 100, 5), 97, 98, 99, 99.5, 99.9)
_ROOM_FOR_MEDIUM = 55, 95
"""The difficulties between the usual bands of Easy and Hard."""


class Chance(BaseModel, frozen=True):
    """A share of first tries that are won, with its 95% interval."""

    rate: float
    low: float
    high: float


class LevelWins(BaseModel):
    games: int
    wins: int
    """Of those who chose the level. Strong players choose Hard, so it flatters Hard."""
    everyone: Chance
    """If all the log's players tried the level, each as often as they play."""
    same_as_easier: bool | None = None
    """Whether it feels like the level below it. None if the log cannot tell."""


class RatingSummary(BaseModel, frozen=True):
    """Earlier releases kept only the fields that have no default."""

    games: int
    players: int
    deals: int
    repeats: int
    unknown_games: int
    other_redeals: int = 0
    led_by_hints: int = 0
    left_early: int = 0
    solutions_seen: int = 0
    """These are among `games`, as losses."""
    grader_version: int
    """The scale of the fields below: the newest one among the played deals."""
    games_on_scale: int = 0
    agreement_interval: tuple[float, float] | None = None
    agreement: float | None = None
    """The correlation of difficulty with how hard the players find a deal, if the log shows one."""
    levels: dict[str, LevelWins] = {}
    curves: dict[str, list[Chance]] = {}
    """For each pack, everyone's chance on a new deal of each of `CURVE_DIFFICULTIES`."""

    @field_validator("agreement")
    @classmethod
    def _claim_only_what_is_shown(cls, value: float | None, read: ValidationInfo) -> float | None:
        """Earlier releases kept an agreement without an interval, and it was mostly assumed."""
        interval = read.data.get("agreement_interval")
        return value if interval and interval[0] > 0 else None

    @property
    def logged_games(self) -> int:
        left_out = self.repeats + self.unknown_games + self.other_redeals
        return self.games + left_out + self.led_by_hints + self.left_early


def suggested_wins(summary: RatingSummary) -> dict[str, int]:
    """What to ask of `calibrate --win` so that levels that feel the same no longer do.

    Empty if none do, or if no Medium would be far enough from both its neighbours.
    """
    rates = {level: 100 * wins.everyone.rate for level, wins in summary.levels.items()}
    curve = zip(CURVE_DIFFICULTIES, summary.curves.get(MEDIUM, ()), strict=False)
    low, high = _ROOM_FOR_MEDIUM
    reach = [100 * chance.rate for difficulty, chance in curve if low <= difficulty <= high]
    if not (reach and any(wins.same_as_easier for wins in summary.levels.values())):
        return {}
    # Medium belongs halfway between its neighbours. Hard starts near the end of the scale.
    easy, hard = rates.get(EASY, 80), rates.get(HARD, 0)
    wanted = round(min(max((easy + hard) / 2, min(reach) + 1), max(reach) - 1))
    gap = 100 * SAME_WITHIN
    return {MEDIUM: wanted} if hard + gap <= wanted <= easy - gap else {}
