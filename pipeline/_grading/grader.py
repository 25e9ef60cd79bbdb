"""The grader: a deal's difficulty is the share of the crowd that loses, and a level is a band."""

from dataclasses import replace
from itertools import pairwise
from typing import Literal, Self

from pydantic import BaseModel, model_validator

from crescent_core.cards import DEALT
from crescent_core.dealer import Dealer, shipped_dealer
from crescent_core.hints import HINT_VERSION, play_hints
from crescent_core.rules import DEFAULT_REDEALS
from crescent_core.solver import DEFAULT_NODES
from pipeline._messages import percent

from . import measurements
from .deals import GRADER_VERSION, GradedDeal
from .levels import EASY, HARD, LEVELS, MEDIUM, PROMISES
from .measurements import DETOUR_MOVES, WITNESSES, Hint

Band = tuple[float, float]
"""The lowest and the highest difficulty of a level's deals."""


class Grader(BaseModel, frozen=True, allow_inf_nan=False):
    """Its fields are a calibration: the levels for one limit of redeals and one hint."""

    redeals: int = DEFAULT_REDEALS
    hint_version: int = HINT_VERSION
    hint_fingerprint: str | None = None
    """Of a site's own hint."""
    plain: bool = False
    """Whether its levels are filled from uniform shuffles, and not from aimed ones."""
    easy: Band = (0.0, 50.0)
    medium: Band = (70.0, 84.0)
    hard: Band = (96.5, 100.0)
    further: dict[str, Band] = {}
    """The levels that a site has added, each published as the collection of its name."""
    detours: int = 6
    """The games begun with careless moves that hints must win, all of them, on an Easy deal."""
    dealer: Literal[1] | Dealer = 1
    """The version of the shipped weights, or weights of the folder's own."""
    provisional: bool = False
    """Whether its bands are still to be fitted to its limit and its hint."""

    @model_validator(mode="after")
    def _require_order(self) -> Self:
        if not all(0 <= low < high <= 100 for low, high in self.all_bands.values()):
            raise ValueError("a band must go from a lower difficulty to a higher one, in 0 to 100")
        for (name, lower), (next_name, upper) in pairwise(self.bands.items()):
            if lower[1] > upper[0]:
                raise ValueError(
                    f"{name}, {span(lower)}, must end before {next_name}, {span(upper)}, begins"
                )
        return self

    @property
    def hint_owner(self) -> str:
        return "site" if self.hint_fingerprint else "crescent"

    @property
    def bands(self) -> dict[str, Band]:
        return {EASY: self.easy, MEDIUM: self.medium, HARD: self.hard}

    @property
    def all_bands(self) -> dict[str, Band]:
        return self.bands | self.further

    @property
    def easy_below(self) -> float:
        return (self.easy[1] + self.medium[0]) / 2

    @property
    def hard_from(self) -> float:
        return (self.medium[1] + self.hard[0]) / 2

    @property
    def aiming(self) -> Dealer:
        return shipped_dealer(self.redeals) if self.dealer == 1 else self.dealer

    def admits(self, level: str, difficulty: float) -> bool:
        low, high = self.all_bands[level]
        return low <= difficulty <= high

    def grade_board(
        self, board: str, nodes: int = DEFAULT_NODES, hint: Hint = play_hints
    ) -> GradedDeal:
        return self.measured(GradedDeal.of_board(board, self.redeals), nodes, hint)

    def measured(self, deal: GradedDeal, nodes: int, hint: Hint) -> GradedDeal:
        """The deal with its grade. What it holds stands, and only the rest is played."""
        deal = replace(deal)
        if deal.hint_won is None:
            measurements.follow_hints(deal, hint)
        if not deal.random_games:
            measurements.play_others(deal, WITNESSES)
        if not deal.crowd_games:
            measurements.keep_crowd(deal, measurements.crowd_games(deal))
        if self._lacks_detours(deal):
            measurements.play_detours(deal, hint, self.detours)
        if deal.nodes is None:
            measurements.solve(deal, nodes)
        return self.graded(deal)

    def graded(self, deal: GradedDeal) -> GradedDeal:
        """The deal with its level and difficulty, which follow from its measurements alone."""
        if deal.verdict != "won":
            return replace(deal, level=None, difficulty=None, clear=False)
        difficulty = _difficulty_of(deal)
        # Hints win every Easy deal and no Hard one, whatever the difficulty.
        if deal.hint_won:
            level = EASY if difficulty < self.easy_below else MEDIUM
        else:
            level = HARD if difficulty >= self.hard_from else MEDIUM
        forgives = level != EASY or deal.detour_wins >= self.detours
        clear = self.admits(level, difficulty) and forgives
        return replace(deal, level=level, difficulty=difficulty, clear=clear)

    def describe_levels(self) -> list[str]:
        detours = f", even after {DETOUR_MOVES} careless moves" if self.detours else ""
        hints = (f"hints win it{detours}", "hints win one such deal in three", "hints lose it")
        promises = dict(zip(LEVELS, hints, strict=True))
        return [
            f"{level.capitalize()}: {span(band, '%')} of the crowd lose it, and "
            f"{promises.get(level, 'it can be won')}."
            for level, band in self.all_bands.items()
        ]

    def explain(self, deal: GradedDeal) -> str:
        """Why a deal that was graded under this calibration has its level, in plain words."""
        if deal.verdict == "unwinnable":
            return "It has no level: a search of every line proved that it cannot be won."
        if deal.level is None or deal.difficulty is None:
            return "It has no level: no win was found, and none was ruled out."
        title, band = PROMISES[deal.level].title, span(self.bands[deal.level])
        hints = f"Hints alone {'win' if deal.hint_won else 'lose'} it."
        if deal.grader_version != GRADER_VERSION:
            return (
                f"{hints} Grader {deal.grader_version} called it {title}, and its difficulty is on "
                "that grader's scale. `crescent grade` measures it on today's."
            )
        facts = (
            f"A crowd of simulated players won {deal.crowd_wins:,} of {deal.crowd_games:,} games "
            f"({percent(deal.crowd_wins / deal.crowd_games)}). {hints}"
        )
        if deal.clear:
            return f"{facts} It is clearly {title}: it lies in the band of {band}."
        cause = f"it lies outside the band of {band}"
        if self.admits(deal.level, deal.difficulty):
            cause = f"hints lost a game of it that began with {DETOUR_MOVES} careless moves"
        return f"{facts} It counts as {title}, but is not a clear example: {cause}."

    def _lacks_detours(self, deal: GradedDeal) -> bool:
        may_be_easy = bool(deal.hint_won) and self.admits(EASY, _difficulty_of(deal))
        return may_be_easy and deal.detour_wins == deal.detour_games < self.detours


_SHIPPED = (
    Grader(redeals=4),
    Grader(redeals=3),
    Grader(redeals=4, plain=True, easy=(0, 75), medium=(86, 92), hard=(96.5, 100), detours=0),
    Grader(redeals=3, plain=True, easy=(0, 88), medium=(94, 97.5), hard=(99, 100), detours=0),
)


def shipped_grader(redeals: int, plain: bool) -> Grader | None:
    return next((each for each in _SHIPPED if (each.redeals, each.plain) == (redeals, plain)), None)


def difficulty_from(games: int, wins: int, cards_left: int) -> float:
    """The share of cards brought home counts as one more game, to order deals of equal wins."""
    score = wins + 1 - cards_left / (DEALT * games)
    return round(100 * (1 - score / (games + 1)), 3)


def span(band: Band, unit: str = "") -> str:
    return f"{band[0]:g}{unit} to {band[1]:g}{unit}"


def _difficulty_of(deal: GradedDeal) -> float:
    return difficulty_from(deal.crowd_games, deal.crowd_wins, deal.crowd_cards_left)
