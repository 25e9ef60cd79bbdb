"""Rates the deals of a folder: from difficulty to the scores that the fit works in, and back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from scipy.special import expit, ndtr, ndtri

from crescent_core.errors import InputError
from pipeline._grading.calibration import GRADERS
from pipeline._input.logs import read_games
from pipeline._input.notes import Notes
from pipeline._jobs.progress import Progress
from pipeline._store.store import Store

from .first_games import FirstGames, first_games
from .kept import LogSummary, Ratings
from .rasch import Belief, Floats, Population, fit_games

_RAREST = 5e-5
_HALF_INTERVAL = ndtri(0.975)
# From this agreement on, a deal without games would be rated exactly at its difficulty.
_TRUSTED_AGREEMENT = 0.7
_GRID = np.linspace(-6, 6, 241)
_MOST_DEALS_FOR_SHAPE = 5_000
_DEALS_THAT_NORMALITY_IS_WORTH = 50
_STEEPNESS_OF_RANKS = Belief(0.7, 0.35)
# The log-odds of the crowd's losses over Easy, Medium and Hard together.
_USUAL_ODDS, _ODDS_SPREAD = 1.4, 2.0


@dataclass(frozen=True)
class Scale:
    """Some difficulties in rising order, each with the share of deals that are easier."""

    difficulties: Floats
    shares: Floats
    steepness: Belief = _STEEPNESS_OF_RANKS
    """What a step of one normal score adds to hardness, until the games say otherwise."""
    is_absolute: bool = False
    """Whether a rating is the difficulty of deals that are as hard, and not a rank among deals."""

    @classmethod
    def of_losses(cls) -> Self:
        """For the share of the crowd that loses, whose log-odds are a hardness already."""
        difficulties = 100 * expit(_USUAL_ODDS + _ODDS_SPREAD * _GRID)
        return cls(difficulties, ndtr(_GRID), Belief(_ODDS_SPREAD, _ODDS_SPREAD / 3), True)

    @classmethod
    def of_percentiles(cls) -> Self:
        return cls(np.array([0.0, 100.0]), np.array([0.0, 1.0]))

    @classmethod
    def of_sample(cls, difficulties: Floats) -> Self:
        values, counts = np.unique(difficulties[~np.isnan(difficulties)], return_counts=True)
        shares = (counts.cumsum() - counts / 2) / counts.sum()
        return cls(np.r_[0, values, 100], np.r_[0, shares, 1])

    def scores(self, difficulties: Floats) -> Floats:
        """NaN stands for a deal without a known win: such deals are taken for the hardest."""
        shares = np.interp(difficulties, self.difficulties, self.shares)
        unsolved = np.isnan(difficulties)
        shares[unsolved] = 1 - unsolved.mean() / 2
        return np.asarray(ndtri(shares.clip(_RAREST, 1 - _RAREST)))

    def difficulty(self, scores: Floats) -> Floats:
        return np.asarray(np.interp(ndtr(scores), self.shares, self.difficulties))


class Estimates(NamedTuple):
    """Where the deals stand among all deals, as normal scores."""

    estimate: Floats
    low: Floats
    high: Floats
    agreement: float
    """The correlation between difficulty and hardness, over all deals."""


def estimates_of(deals: Population, scores: Floats, scale: Scale) -> Estimates:
    average, slope = deals.line
    spread = np.hypot(slope, deals.scatter)
    agreement = float(slope / spread)
    if scale.is_absolute:
        # The line is read backwards, unless it is too flat for that.
        spread = max(slope, _TRUSTED_AGREEMENT * spread)
    drawn = slope / spread
    centre = (deals.values - average) / spread
    # The line is uncertain too: much so in a small log, or in one that holds a single level.
    covariance = deals.line_covariance()
    of_line = np.einsum("ij,jk,ik->i", deals.traits, covariance, deals.traits) * deals.own_shares**2
    of_slope = covariance[1, 1] * (scores - drawn * centre) ** 2
    doubt = np.sqrt(deals.variances + of_line + of_slope) / spread
    ranked: Callable[[Floats], Floats] = np.asarray
    if not scale.is_absolute:
        ranked = _ranking(centre, np.sqrt(deals.variances) / spread, scores, agreement)
    # The posterior draws a little-played deal towards the middle, so that a Hard deal would look
    # easier for having been lost once. What its games leave open goes to its difficulty instead.
    trust = np.clip(agreement / _TRUSTED_AGREEMENT, agreement, 1)
    estimate = ranked(centre) + (1 - deals.own_shares) * (trust - drawn) * scores
    low, high = ranked(centre - _HALF_INTERVAL * doubt), ranked(centre + _HALF_INTERVAL * doubt)
    return Estimates(estimate, np.minimum(low, estimate), np.maximum(high, estimate), agreement)


def _ranking(
    centre: Floats, doubt: Floats, scores: Floats, agreement: float
) -> Callable[[Floats], Floats]:
    """Corrects for hardness that is not normal: it gets the model's score of the same rank."""
    some = slice(None, None, 1 + len(centre) // _MOST_DEALS_FOR_SHAPE)
    grid = _GRID[:, None]
    found = ndtr((grid - centre[some]) / doubt[some]).mean(axis=1)
    modelled = ndtr((grid - agreement * scores[some]) / np.sqrt(1 - agreement**2)).mean(axis=1)
    weight = len(centre) / (len(centre) + _DEALS_THAT_NORMALITY_IS_WORTH)
    corrected = np.interp(weight * found + (1 - weight) * modelled, modelled, _GRID)
    return lambda values: np.interp(values, _GRID, corrected)


class Stock(NamedTuple):
    """What rating needs of a folder. `deals` has every stored deal's `id` and `difficulty`."""

    deals: pl.DataFrame
    redeals: int
    grader_version: int

    @property
    def scale(self) -> Scale:
        if GRADERS[self.grader_version].aims:
            return Scale.of_losses()
        # Grader 1's difficulty is a score, and only the stored deals tell what share it beats.
        if self.grader_version == 1:
            return Scale.of_sample(self.deals["difficulty"].to_numpy())
        return Scale.of_percentiles()


def stock_of(store: Store) -> Stock:
    tables = [store.scan_deals(), *store.scan_collections()]
    deals = pl.concat(table.select("id", "difficulty") for table in tables).collect()
    deals = deals.unique("id", keep="first", maintain_order=True)
    return Stock(deals, store.manifest.redeals, store.manifest.grader_version)


def games_that_count(log: str, columns: list[str], notes: Notes, stock: Stock) -> FirstGames:
    def slices() -> Iterator[pl.DataFrame]:
        with Progress("Reading", unit="game") as progress:
            for games in read_games(log, columns, notes):
                progress.advance(len(games))
                yield games

    return first_games(slices(), stock.deals["id"], stock.redeals)


def rate_deals(games: FirstGames, stock: Stock) -> Ratings:
    if not len(games.won):
        raise InputError("the log holds no game on a stored deal, so there is nothing to rate")
    scale = stock.scale
    scores = scale.scores(stock.deals["difficulty"].to_numpy())[games.stored]
    with Progress("Fitting", unit="round") as progress:
        fit = fit_games(games, scores, scale.steepness, progress.advance)
    found = estimates_of(fit.deals, scores, scale)
    table = pl.DataFrame(
        {
            "id": stock.deals["id"].gather(games.stored),
            "plays": np.bincount(games.deal),
            "wins": np.bincount(games.deal[games.won], minlength=len(scores)),
            "rating": scale.difficulty(found.estimate).round(2),
            "low": np.floor(scale.difficulty(found.low) * 100) / 100,
            "high": np.ceil(scale.difficulty(found.high) * 100) / 100,
            "win_chance": fit.win_chances().round(4),
        }
    )
    summary = LogSummary(
        games=len(games.won),
        players=len(fit.players.values),
        deals=len(table),
        repeats=games.left_out.repeats,
        unknown_games=games.left_out.unknown_games,
        grader_version=stock.grader_version,
        agreement=round(found.agreement, 3),
    )
    return Ratings(table, summary)
