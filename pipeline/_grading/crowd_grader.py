"""Grader 2: difficulty as a percentile of plain deals, and levels as bands with a trial each.

It is frozen.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import partial
from math import ceil, floor
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator

from crescent_core.cards import DEALT
from crescent_core.crowd import WIN_POINTS, Stop, mean_points, play_crowd
from crescent_core.hints import HINT_VERSION
from crescent_core.rules import Position
from crescent_core.twins import puzzle_id
from pipeline._errors import CheckError
from pipeline._messages import percent

from .columns import Row, columns_with, counts_of
from .grader import Grader, Sample
from .levels import EASY, HARD, LEVELS, MEDIUM, PROMISES, level_at
from .measurements import (
    CROWD,
    DETOUR_MOVES,
    HINT,
    MOST_TRIAL_GAMES,
    UNTRIED,
    WITNESSES,
    Hint,
    Trial,
    games_columns,
    solve_and_play,
    with_win,
)

_FIRST_GAMES, _USUAL_GAMES, _MOST_GAMES = 500, 1000, 3000
_WELL_INSIDE_A_GAP = 3
_HARDEST = 97


PERCENTILES = (0.1, 0.5, 1, 2, 3, *range(5, 100, 5), 97, 98, 99, 99.5, 99.9)
"""A scale holds the crowd's mean points at each of these difficulties."""

Scale = Sequence[float]

_DIFFICULTIES = (0, *PERCENTILES, 100)


# Easy and Hard are as strict as leaves each this share of all deals, a little above the 8% that
# fresh deals should give. Where a hint leaves few candidates, it is the better part of them.
_SHARE = 0.089
_MOST_OF_CANDIDATES = 0.55

_FEWEST_IN_A_LEVEL = 2
_LEAST_SHARE = 0.012
_NEAR_MEDIUM = 25


_TRIALS = {
    "detour": ("hints", f"games begun with {DETOUR_MOVES} plain moves"),
    "twin": ("the player with a few undos", "twins of it"),
}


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
    games: int = Field(ge=0, le=MOST_TRIAL_GAMES)
    bar: float = Field(ge=-MOST_TRIAL_GAMES, le=MOST_TRIAL_GAMES)
    rise: float = Field(default=0, ge=0, le=MOST_TRIAL_GAMES)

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

_GAPS = ((WIDEST_BANDS[0].high, WIDEST_BANDS[1].low), (WIDEST_BANDS[2].high, WIDEST_BANDS[3].low))


class CrowdGrader(Grader):
    version = 2
    columns = columns_with(
        counts_of(CROWD) | dict.fromkeys(UNTRIED, int) | {"clear": bool, "puzzle": str}
    )
    graded_by = (CROWD, HINT, "undo")
    scale_meaning = "A deal of difficulty D is harder for the crowd than D% of all deals."

    format_version: Literal[2] = 2
    grader_version: Literal[2] = 2
    deals: int
    seed: int
    scale: tuple[float, ...] = Field(
        strict=False, min_length=len(PERCENTILES), max_length=len(PERCENTILES)
    )
    clear_bands: tuple[Band, ...] = Field(strict=False)

    @field_validator("scale")
    @classmethod
    def _require_falling(cls, scale: tuple[float, ...]) -> tuple[float, ...]:
        if list(scale) != sorted(scale, reverse=True):
            raise ValueError("its points must fall")
        return scale

    @field_validator("clear_bands")
    @classmethod
    def _require_narrower(cls, bands: tuple[Band, ...]) -> tuple[Band, ...]:
        if len(bands) != len(WIDEST_BANDS):
            raise ValueError(f"there must be {len(WIDEST_BANDS)} bands")
        for band, widest in zip(bands, WIDEST_BANDS, strict=True):
            fits = all(widest.admits(band.hint_won, end) for end in (band.low, band.high))
            if not fits or band.level != widest.level:
                raise ValueError(
                    f"{widest.level} must lie within {widest.low:g} to {widest.high:g}"
                )
        return bands

    @classmethod
    def calibrated(cls, sample: Sample, hint: Hint, base: Grader | None) -> Self:
        # A shipped scale stays, so that a difficulty means the same in every folder.
        scale = base.scale if isinstance(base, cls) else None
        rows = sample.survey(partial(_crowd_columns, scale=scale, seed=0))
        scale = scale or fit_scale([points_of(row) for row in rows])
        rows = [row | {"difficulty": difficulty_at(points_of(row), scale)} for row in rows]
        rows = sample.survey(partial(_whole_trial, hint=hint), rows)
        return cls(
            hint_version=HINT_VERSION,
            redeals=sample.redeals,
            deals=len(rows),
            seed=sample.seed,
            scale=scale,
            clear_bands=fit_bands(rows, sample.redeals),
        )

    @property
    def easy_below(self) -> float:
        return sum(_GAPS[0]) / 2

    @property
    def hard_from(self) -> float:
        return sum(_GAPS[1]) / 2

    def _measure(self, start: Position, nodes: int, hint: Hint, known: Row, seed: int) -> Row:
        row = solve_and_play(start, nodes, WITNESSES, hint, known, seed)
        if row.get("crowd_games") is None:
            row = _crowd_columns(start, row, self.scale, seed)
        if known.get("hint_won") is None:
            row |= {"detour_games": 0, "detour_wins": 0}
        if (trial := self._trial_of(row)) and trial.passed(row) is None:
            row = trial.hold(start, row, hint, seed)
        return row

    def lacks_games(self, row: Row) -> bool:
        if super().lacks_games(row) or row.get("crowd_games") is None:
            return True
        return (trial := self._trial_of(row)) is not None and trial.passed(row) is None

    def grade(self, row: Row) -> Row:
        if row["verdict"] != "won":
            return row | {"level": None, "difficulty": None, "clear": False}
        difficulty, trial = difficulty_at(points_of(row), self.scale), self._trial_of(row)
        return row | {
            "level": level_at(difficulty, row["hint_won"], self.easy_below, self.hard_from),
            "difficulty": difficulty,
            "clear": bool(trial and trial.passed(row)),
        }

    def bands(self) -> dict[str, tuple[float, float]]:
        of_level = {name: [b for b in self.clear_bands if b.level == name] for name in LEVELS}
        return {
            level: (min(band.low for band in bands), max(band.high for band in bands))
            for level, bands in of_level.items()
        }

    def describe_levels(self) -> list[str]:
        return [_describe_band([b for b in self.clear_bands if b.level == name]) for name in LEVELS]

    def _explain_level(self, row: Row) -> str:
        kind = row["level"], row["hint_won"]
        return _explain_band(
            row, next(b for b in self.clear_bands if (b.level, b.hint_won) == kind)
        )

    def _trial_of(self, row: Row) -> Trial | None:
        return _trial_in(
            self.clear_bands, row["hint_won"], difficulty_at(points_of(row), self.scale)
        )


def _trial_in(bands: tuple[Band, ...], hint_won: bool, difficulty: float) -> Trial | None:
    return next((b.trial_at(difficulty) for b in bands if b.admits(hint_won, difficulty)), None)


def _stops(scale: Scale) -> list[Stop]:
    """Games go where they decide something: not to a gap, and most to the hardest deals."""
    inside = ((low + _WELL_INSIDE_A_GAP, high - _WELL_INSIDE_A_GAP) for low, high in _GAPS)
    spans = [*((_FIRST_GAMES, *gap) for gap in inside), (_USUAL_GAMES, 0, _HARDEST)]
    return [
        Stop(games, points_at(high, scale), points_at(low, scale)) for games, low, high in spans
    ]


def _crowd_columns(start: Position, row: Row, scale: Scale | None, seed: int) -> Row:
    """Without a scale, as while one is being made, every deal gets the usual number of games."""
    stops = _stops(scale) if scale else []
    crowd = play_crowd(start, _MOST_GAMES if scale else _USUAL_GAMES, seed, stops)
    row = row | {"puzzle": puzzle_id(start)} | games_columns(CROWD, crowd) | UNTRIED
    return with_win(row, crowd.solution) if "verdict" in row else row


def _whole_trial(start: Position, row: Row, hint: Hint) -> Row:
    row = row | {"hint_won": hint(start, "").won}
    trial = _trial_in(WIDEST_BANDS, row["hint_won"], row["difficulty"])
    return trial.hold(start, row, hint, 0, whole=True) if trial else row


def points_of(row: Row) -> float:
    return mean_points(row["crowd_games"], row["crowd_wins"], row["crowd_cards_left"])


def fit_scale(points: Sequence[float]) -> tuple[float, ...]:
    ranks = [100 * (rank + 0.5) / len(points) for rank in range(len(points))]
    falling = sorted(points, reverse=True)
    return tuple(round(_between(each, ranks, falling), 3) for each in PERCENTILES)


def difficulty_at(points: float, scale: Scale) -> float:
    return round(_between(points, _with_ends(scale)[::-1], _DIFFICULTIES[::-1]), 3)


def points_at(difficulty: float, scale: Scale) -> float:
    return _between(difficulty, _DIFFICULTIES, _with_ends(scale))


def _with_ends(scale: Scale) -> tuple[float, ...]:
    return (WIN_POINTS, *scale, -DEALT)


def _between(x: float, xs: Sequence[float], ys: Sequence[float]) -> float:
    """Linear interpolation. NumPy's may fuse its operations, and so differ between machines."""
    above = bisect_right(xs, x)
    if above in (0, len(xs)):
        return float(ys[max(above - 1, 0)])
    share = (x - xs[above - 1]) / (xs[above] - xs[above - 1])
    return ys[above - 1] + share * (ys[above] - ys[above - 1])


def fit_bands(rows: Sequence[Row], redeals: int) -> tuple[Band, ...]:
    """`rows` are graded, and those in one of the widest bands have had their whole trial."""
    easy, medium_won, medium_lost, hard = WIDEST_BANDS
    bands = (
        _strictest(easy, rows),
        *_balanced(medium_won, medium_lost, rows),
        _strictest(hard, rows),
    )
    for level in dict.fromkeys(band.level for band in bands):
        clear = sum(len(_clear(band, rows)) for band in bands if band.level == level)
        if clear < max(_FEWEST_IN_A_LEVEL, _LEAST_SHARE * len(rows)):
            raise CheckError(
                f"{len(rows):,} deals with {redeals} redeals do not fill three levels: "
                f"{level} would get {clear:,}. {_cause(rows)}"
            )
    return bands


def _cause(rows: Sequence[Row]) -> str:
    rate = sum(row["hint_won"] for row in rows) / len(rows)
    if 0.15 <= rate <= 0.8:
        return "Try more --deals."
    strength = "weak" if rate < 0.5 else "strong"
    return (
        f"The hint is too {strength} for three levels under these rules: it wins {percent(rate)} "
        "of the deals, and from about 15% to 80% is needed."
    )


def _admitted(band: Band, rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if band.admits(row["hint_won"], row["difficulty"])]


def _clear(band: Band, rows: Sequence[Row]) -> list[Row]:
    return [row for row in _admitted(band, rows) if band.trial_at(row["difficulty"]).passed(row)]


def _strictest(band: Band, rows: Sequence[Row]) -> Band:
    candidates = _admitted(band, rows)
    wanted = min(_SHARE * len(rows), _MOST_OF_CANDIDATES * len(candidates))
    tenths = range(-10 * band.games, 10 * band.games + 1)
    looser = [
        band.model_copy(update={"bar": bar / 10})
        for bar in (tenths if band.is_to_be_lost else reversed(tenths))
    ]
    return looser[bisect_left(looser, wanted, key=lambda each: len(_clear(each, candidates)))]


def _balanced(won: Band, lost: Band, rows: Sequence[Row]) -> list[Band]:
    """Trim whichever half of Medium is too large, from both ends, to the promised hint rate."""
    rate = sum(PROMISES[MEDIUM].hint_rate) / 2
    # The hint's rate changes evenly with difficulty, so the deals around the band tell it too.
    middle = (won.low + won.high) / 2
    near = [row["hint_won"] for row in rows if abs(row["difficulty"] - middle) <= _NEAR_MEDIUM]
    sizes = [
        near.count(band.hint_won) * len(_clear(band, rows)) / max(len(_admitted(band, rows)), 1)
        for band in (won, lost)
    ]
    rooms = [sizes[0] / rate, sizes[1] / (1 - rate)]
    inside = sorted(row["difficulty"] for band in (won, lost) for row in _admitted(band, rows))
    return [
        band if room == min(rooms) else _trimmed(band, inside, min(rooms) / room)
        for band, room in zip((won, lost), rooms, strict=True)
    ]


def _trimmed(band: Band, difficulties: list[float], kept: float) -> Band:
    cut = min(round(len(difficulties) * (1 - kept) / 2), len(difficulties) - 1)
    low, high = round(difficulties[cut], 2), round(difficulties[-1 - cut], 2)
    return band.model_copy(update={"low": low, "high": high})


def _describe_band(bands: list[Band]) -> str:
    """One level's bands, which share a trial."""
    spans = ", or ".join(
        f"hints {'win' if band.hint_won else 'lose'} and the difficulty is {_span(band)}"
        for band in bands
    )
    player, games = _TRIALS[bands[0].trial]
    wins = f"{player} must win {_wins_needed(bands[0], bands[0].low, bands[0].high)} {games}"
    return f"{PROMISES[bands[0].level].title}: {spans}; {wins}."


def _explain_band(row: Row, band: Band) -> str:
    title, (player, games) = PROMISES[band.level].title, _TRIALS[band.trial]
    facts = (
        f"A crowd of simulated players won {row['crowd_wins']:,} of {row['crowd_games']:,} games "
        f"({percent(row['crowd_wins'] / row['crowd_games'])}), which makes it harder than "
        f"{percent(row['difficulty'] / 100)} of all deals. "
        f"Hints alone {'win' if row['hint_won'] else 'lose'} it."
    )
    unclear = f"It counts as {title}, but is not a clear example, so that pack does not take it"
    if not band.admits(row["hint_won"], row["difficulty"]):
        return f"{facts} {unclear}: it lies outside the band of {_span(band)}."
    trial = f"{player} won {row[f'{band.trial}_wins']} of {row[f'{band.trial}_games']} {games}"
    if row["clear"]:
        return f"{facts} It is clearly {title}: it lies in the band of {_span(band)}, and {trial}."
    needed = _wins_needed(band, row["difficulty"])
    return f"{facts} {unclear}: {trial}, and must win {needed}."


def _span(band: Band) -> str:
    return f"{band.low:g} to {band.high:g}"


def _wins_needed(band: Band, *difficulties: float) -> str:
    bars = {band.trial_at(each).wins[-1 if band.is_to_be_lost else 0] for each in difficulties}
    bar = " to ".join(map(str, sorted(bars)))
    return f"at {'most' if band.is_to_be_lost else 'least'} {bar} of {band.games}"
