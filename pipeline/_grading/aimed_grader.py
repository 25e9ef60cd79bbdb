"""Grader 3: difficulty as the share of the crowd that loses, and levels filled with aimed deals."""

import hashlib
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, ValidationError, model_validator

from crescent_core.cards import DEALT
from crescent_core.crowd import CrowdGames, play_crowd
from crescent_core.dealer import Dealer, shipped_dealer
from crescent_core.errors import InputError
from crescent_core.hints import HINT_VERSION
from crescent_core.rules import Position
from crescent_core.solver import solve_position
from crescent_core.twins import puzzle_id
from pipeline._errors import CheckError, UnpublishableError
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
    play_deal,
    solution_columns,
    with_win,
)

_MOST_CROWD_GAMES = 3000
_PAR_NODES = 10_000
"""The solver's first hunt, which finds its short wins. A deal already won gets no more."""

MOST_CANDIDATES = 1000
_FIRST_CANDIDATE = 10**12
"""Beyond the numbers that `crescent deal --count` reaches, so that it gives away no pack."""

# A calibration tries so many deals of each level, and most must be found among so many candidates.
# Hints must win three of Medium's nine, so two of those must be found too.
_TRIED_DEALS, _TRIED_CANDIDATES, _FEWEST_FOUND = 9, 100, 8
_DETOURS = (6, 3, 1, 0)

_Difficulty = Annotated[float, Field(ge=0, le=100)]
_Band = tuple[_Difficulty, _Difficulty]


class AimedGrader(Grader):
    model_config = ConfigDict(strict=False)  # JSON has no tuples.

    version = 3
    columns = columns_with(
        counts_of(CROWD)
        | dict.fromkeys(UNTRIED, int)
        | {"clear": bool, "puzzle": str, "aim": float, "candidate": int}
    )
    graded_by = (CROWD, HINT)
    scale_meaning = "A deal of difficulty D is lost by about D% of the crowd."
    aims = crowd_undoes = True
    usual_sample = 60_000

    format_version: Literal[3] = 3
    grader_version: Literal[3] = 3
    easy: _Band = (0, 50)
    medium: _Band = (70, 84)
    hard: _Band = (96.5, 100)
    detours: int = Field(default=_DETOURS[0], ge=0, le=MOST_TRIAL_GAMES)
    """The games begun with plain moves that hints must win, all of them, on an Easy deal."""
    dealer: Literal[1] | Dealer = 1
    """The version of the shipped weights, or weights of the folder's own."""

    @model_validator(mode="after")
    def _require_order(self) -> Self:
        if any(low >= high for low, high in self.bands().values()):
            raise ValueError("a band must go from a lower difficulty to a higher one")
        for (name, lower), (next_name, upper) in pairwise(self.bands().items()):
            if lower[1] > upper[0]:
                raise ValueError(
                    f"{name}, {_span(lower)}, must end before {next_name}, {_span(upper)}, begins"
                )
        return self

    @classmethod
    def calibrated(cls, sample: Sample, hint: Hint, base: Grader | None) -> Self:
        """`base` gives the weights, and the bands that the sample does not name."""
        kept = base.model_dump(include={*LEVELS, "dealer"}) if base else {}
        rules = {"hint_version": HINT_VERSION, "redeals": sample.redeals}
        try:
            grader = cls.model_validate({**rules, **kept, **sample.bands})
        except ValidationError as error:
            raise InputError(
                f"--band: {error.errors()[0]['msg'].removeprefix('Value error, ')}"
            ) from None
        if not base or sample.refit:
            from .aiming import fit_dealer  # It loads SciPy, which no worker needs.

            grader = grader.model_copy(update={"dealer": fit_dealer(sample)})
        return grader._filling(sample, hint)

    @property
    def easy_below(self) -> float:
        return (self.easy[1] + self.medium[0]) / 2

    @property
    def hard_from(self) -> float:
        return (self.medium[1] + self.hard[0]) / 2

    def bands(self) -> dict[str, tuple[float, float]]:
        return {level: getattr(self, level) for level in LEVELS}

    def forgets(self, earlier: Grader) -> Row:
        other_crowd = {} if earlier.version == self.version else {"crowd_games": None}
        return super().forgets(earlier) | other_crowd

    def _measure(self, start: Position, nodes: int, hint: Hint, known: Row, seed: int) -> Row:
        row = {"aim": None, "candidate": None} | play_deal(start, known, WITNESSES, hint, seed)
        if row.get("crowd_games") is None:
            row = _with_crowd(start, row, _play_crowd(start, seed, _is_enough))
        elif known.get("hint_won") is None:
            row |= UNTRIED
        if self._lacks_detours(row):
            row = self._trial.hold(start, row, hint, seed)
        if row.get("nodes") is None:
            answer = solve_position(start, min(nodes, _PAR_NODES) if "verdict" in row else nodes)
            row = with_win(row | solution_columns(answer), row.get("solution"))
        return row

    def lacks_games(self, row: Row) -> bool:
        lacks_crowd = row.get("crowd_games") is None
        return super().lacks_games(row) or lacks_crowd or self._lacks_detours(row)

    def grade(self, row: Row) -> Row:
        if row["verdict"] != "won":
            return row | {"level": None, "difficulty": None, "clear": False}
        difficulty = _difficulty(row)
        level = level_at(difficulty, row["hint_won"], self.easy_below, self.hard_from)
        clear = self._admits(level, row) and (level != EASY or bool(self._trial.passed(row)))
        return row | {"level": level, "difficulty": difficulty, "clear": clear}

    @property
    def aiming(self) -> Dealer:
        return shipped_dealer(self.redeals) if self.dealer == 1 else self.dealer

    def deal_of(self, level: str, seed: int, number: int, turn: int, nodes: int, hint: Hint) -> Row:
        """Deal `number` of an aimed stream, the level's `turn`-th there, counted from 0."""
        if row := self._first_clear(level, seed, number, turn, nodes, hint, MOST_CANDIDATES):
            return row
        raise UnpublishableError(
            f"the {level} pack does not fill: {self._unfilled(level)}. Nothing was published. "
            "`crescent calibrate` tries the bands; give it your --hint-command, if any."
        )

    def describe_levels(self) -> list[str]:
        detours = f", even after {DETOUR_MOVES} careless moves" if self.detours else ""
        hints = (f"hints win it{detours}", "hints win one such deal in three", "hints lose it")
        return [
            f"{PROMISES[level].title}: {_span(band, '%')} of the crowd lose it, and {hinted}."
            for (level, band), hinted in zip(self.bands().items(), hints, strict=True)
        ]

    def _explain_level(self, row: Row) -> str:
        level, games = row["level"], row["crowd_games"]
        title, band = PROMISES[level].title, _span(self.bands()[level])
        facts = (
            f"A crowd of simulated players won {row['crowd_wins']:,} of {games:,} games "
            f"({percent(row['crowd_wins'] / games)}). "
            f"Hints alone {'win' if row['hint_won'] else 'lose'} it."
        )
        if row["clear"]:
            return f"{facts} It is clearly {title}: it lies in the band of {band}."
        cause = f"it lies outside the band of {band}"
        if self._admits(level, row):
            cause = f"hints lost a game of it that began with {DETOUR_MOVES} careless moves"
        return f"{facts} It counts as {title}, but is not a clear example: {cause}."

    @property
    def _trial(self) -> Trial:
        return Trial("detour", self.detours, range(self.detours, self.detours + 1))

    def _admits(self, level: str, row: Row) -> bool:
        low, high = self.bands()[level]
        return low <= _difficulty(row) <= high

    def _lacks_detours(self, row: Row) -> bool:
        return row["hint_won"] and self._admits(EASY, row) and self._trial.passed(row) is None

    def _first_clear(
        self, level: str, seed: int, number: int, turn: int, nodes: int, hint: Hint, most: int
    ) -> Row | None:
        """The cheapest question comes first: the hint, the crowd's first games, then the rest."""
        band, dealer = self.bands()[level], self.aiming
        aim = round(sum(map(dealer.nearest_aim, band)) / 2, 2)
        hints_win = PROMISES[level].hints_win
        if hints_win is None:
            hints_win = _is_hints_turn(seed, turn)
        first = _FIRST_CANDIDATE + number * MOST_CANDIDATES
        for candidate in range(first, first + most):
            start = Position.start(dealer.deal(seed, candidate, aim), self.redeals)
            row = play_deal(start, {"aim": aim, "candidate": candidate}, {}, hint, 0)
            if row["hint_won"] != hints_win:
                continue
            crowd = _play_crowd(start, 0, partial(_is_decided, band))
            if _is_enough(crowd.games, crowd.wins) and self._admits(
                level, games_columns(CROWD, crowd)
            ):
                row = self.grade(
                    self.measure(start, nodes, hint=hint, known=_with_crowd(start, row, crowd))
                )
                if row["clear"] and row["level"] == level:
                    return row
        return None

    def _filling(self, sample: Sample, hint: Hint) -> Self:
        """These bands, if each can be filled. A weak hint is set fewer detours."""

        def fills(grader: Self, level: str) -> bool:
            task = partial(_is_found, grader, level, sample.seed, hint)
            return sum(sample.map(task, range(_TRIED_DEALS), _TRIED_DEALS)) >= _FEWEST_FOUND

        refusal = f"deals with {self.redeals} redeals do not fill three levels"
        if (easiest := self.aiming.nearest_aim(0)) > self.medium[1]:
            raise CheckError(f"{refusal}: none can be aimed at a difficulty below {easiest:g}.")
        if not (level := next((each for each in (HARD, MEDIUM) if not fills(self, each)), None)):
            for detours in _DETOURS:
                if fills(grader := self.model_copy(update={"detours": detours}), EASY):
                    return grader
        level = level or EASY
        advice = f"Try --band {level}=LOW..HIGH, or more --deals."
        raise CheckError(f"{refusal}: {self._unfilled(level)}. {advice}")

    def _unfilled(self, level: str) -> str:
        hints = {True: "win", False: "lose", None: "both win and lose"}[PROMISES[level].hints_win]
        return (
            f"{level} needs deals of difficulty {_span(self.bands()[level])} that hints {hints}, "
            "and too few are found. The hint may be too weak or too strong for that band"
        )


def _is_found(grader: AimedGrader, level: str, seed: int, hint: Hint, turn: int) -> bool:
    return bool(grader._first_clear(level, seed, turn, turn, _PAR_NODES, hint, _TRIED_CANDIDATES))


def _is_hints_turn(seed: int, turn: int) -> bool:
    """Exactly one of every three in a row, and a player cannot tell which."""
    digest = hashlib.sha256(f"hints:{seed}:{turn // 3}".encode()).digest()
    return int.from_bytes(digest) % 3 == turn % 3


def _difficulty(row: Row) -> float:
    """The share of cards brought home counts as one more game, to order deals of equal wins."""
    games = row["crowd_games"]
    wins = row["crowd_wins"] + 1 - row["crowd_cards_left"] / (DEALT * games)
    return float(round(100 * (1 - wins / (games + 1)), 3))


def _is_enough(games: int, wins: int) -> bool:
    """The rarer the wins, the more games it takes to tell how rare. No band has a say in it."""
    usual = (games >= 300 and wins >= 120) or (games >= 1000 and wins >= 12)
    return usual or games >= _MOST_CROWD_GAMES


def _is_decided(band: tuple[float, float], games: int, wins: int) -> bool:
    """A candidate is given up once its losses lie a standard error outside the band."""
    lost = 100 * (games - wins) / games
    edge = min(max(lost, band[0]), band[1])
    return _is_enough(games, wins) or (lost - edge) * (lost - edge) * games > edge * (100 - edge)


def _play_crowd(start: Position, seed: int, enough: Callable[[int, int], bool]) -> CrowdGames:
    return play_crowd(start, _MOST_CROWD_GAMES, seed, undos=True, enough=enough)


def _with_crowd(start: Position, row: Row, crowd: CrowdGames) -> Row:
    counts = games_columns(CROWD, crowd) | UNTRIED
    return with_win(row | counts | {"puzzle": puzzle_id(start)}, crowd.solution)


def _span(band: tuple[float, float], unit: str = "") -> str:
    return f"{band[0]:g}{unit} to {band[1]:g}{unit}"
