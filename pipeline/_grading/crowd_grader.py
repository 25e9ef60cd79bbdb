"""Grader 2: difficulty from the crowd alone, and levels as bands with gaps between them."""

from functools import partial
from typing import Literal, Self

from pydantic import Field, field_validator

from crescent_core.crowd import Stop, play_crowd
from crescent_core.hints import HINT_VERSION, play_hints
from crescent_core.rules import Position
from crescent_core.solver import DEFAULT_NODES
from crescent_core.twins import puzzle_id

from .band_fit import fit_bands
from .bands import GAPS, WIDEST_BANDS, Band
from .columns import Row
from .grader import Grader, Survey
from .levels import LEVELS, level_at
from .measurements import Hint, games_columns, solve_and_play, with_win
from .reasons import describe_band, explain_level
from .roster import CROWD, HINT, TRIALS
from .scale import PERCENTILES, Scale, difficulty_at, fit_scale, points_at, points_of
from .trials import Trial

# These three are no part of a grade. The random player is cheap, and its rate is well known.
_OLDER_GAMES = {"random": 100, "noisy": 8, "undo": 4}

_FIRST_GAMES, _USUAL_GAMES, _MOST_GAMES = 500, 1000, 3000
_WELL_INSIDE_A_GAP = 3
_HARDEST = 97


class CrowdGrader(Grader):
    version = 2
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
    def calibrated(
        cls,
        survey: Survey,
        redeals: int,
        seed: int,
        hint: Hint = play_hints,
        shipped: Grader | None = None,
    ) -> Self:
        # A shipped scale stays, so that a difficulty means the same in every folder.
        scale = shipped.scale if isinstance(shipped, cls) else None
        rows = survey(partial(_crowd_columns, scale=scale, seed=0), None)
        scale = scale or fit_scale([points_of(row) for row in rows])
        rows = [row | {"difficulty": difficulty_at(points_of(row), scale)} for row in rows]
        rows = survey(partial(_whole_trial, hint=hint), rows)
        return cls(
            hint_version=HINT_VERSION,
            redeals=redeals,
            deals=len(rows),
            seed=seed,
            scale=scale,
            clear_bands=fit_bands(rows, redeals),
        )

    @property
    def easy_below(self) -> float:
        return sum(GAPS[0]) / 2

    @property
    def hard_from(self) -> float:
        return sum(GAPS[1]) / 2

    def measure(
        self,
        start: Position,
        nodes: int = DEFAULT_NODES,
        *,
        hint: Hint = play_hints,
        known: Row | None = None,
        seed: int = 0,
    ) -> Row:
        row = solve_and_play(start, nodes, _OLDER_GAMES, hint, known, seed)
        if row.get("crowd_games") is None:
            row = _crowd_columns(start, row, self.scale, seed)
        if not known or known.get("hint_won") is None:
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

    def is_clear(self, row: Row) -> bool:
        return bool(row["clear"])

    def bands(self) -> dict[str, tuple[float, float]]:
        of_level = {name: [b for b in self.clear_bands if b.level == name] for name in LEVELS}
        return {
            level: (min(band.low for band in bands), max(band.high for band in bands))
            for level, bands in of_level.items()
        }

    def describe_levels(self) -> list[str]:
        return [describe_band([b for b in self.clear_bands if b.level == name]) for name in LEVELS]

    def _explain_level(self, row: Row) -> str:
        kind = row["level"], row["hint_won"]
        return explain_level(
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
    inside = ((low + _WELL_INSIDE_A_GAP, high - _WELL_INSIDE_A_GAP) for low, high in GAPS)
    spans = [*((_FIRST_GAMES, *gap) for gap in inside), (_USUAL_GAMES, 0, _HARDEST)]
    return [
        Stop(games, points_at(high, scale), points_at(low, scale)) for games, low, high in spans
    ]


def _crowd_columns(start: Position, row: Row, scale: Scale | None, seed: int) -> Row:
    """Without a scale, as while one is being made, every deal gets the usual number of games."""
    stops = _stops(scale) if scale else []
    crowd = play_crowd(start, _MOST_GAMES if scale else _USUAL_GAMES, seed, stops)
    untried = {f"{trial}_{count}": 0 for trial in TRIALS for count in ("games", "wins")}
    row = row | {"puzzle": puzzle_id(start)} | games_columns(CROWD, crowd) | untried
    return with_win(row, crowd.solution) if "verdict" in row else row


def _whole_trial(start: Position, row: Row, hint: Hint) -> Row:
    row = row | {"hint_won": hint(start, "").won}
    trial = _trial_in(WIDEST_BANDS, row["hint_won"], row["difficulty"])
    return trial.hold(start, row, hint, 0, whole=True) if trial else row
