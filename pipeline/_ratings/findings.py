"""What games on deals of one scale say: of each deal, of each level, and of difficulty itself.

Difficulty enters as its log-odds, called `odds` here, against which hardness is nearly a line.
"""

from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from scipy.special import expit, logit

from pipeline._grading.levels import LEVELS, PROMISES, feel_the_same

from .rasch import Fit, Floats, Population, Trend, expected_chance
from .summary import CURVE_DIFFICULTIES, Chance, LevelWins

# An estimate and the bounds of its 95% interval, in standard errors.
_SIDES = np.array([0, -1.96, 1.96])
# Odds count from those of difficulty 80, and stop at those of 0.1 and 99.95.
_CENTRE, _EXTREMES = 1.4, (0.001, 0.9995)
# The line may bend at difficulties of about 50, 80 and 95, so that each level can feel as it does.
_BENDS = np.array([-1.4, 0, 1.5])

# What is assumed until the games say otherwise: a weight for each trait, and how far it may be off.
_HARDNESS = np.array([(1, 1, 0, 0, 0, 0), (3, 0.4, 0.3, 0.12, 0.12, 0.12)])
_LOG_DEAL_SCATTER = np.array([(-0.7, 0.03, 0.17), (0.4, 0.08, 0.12)])
_SKILL = np.array([(0, 0), (0.8, 0.4)])
_LOG_PLAYER_SCATTER = np.array([[0], [0.4]])

_TYPICAL_PLAYERS = 50
_FEWEST_DIFFICULTIES = 3
# No players follow the model exactly. These two widen a rating's interval, and were set on the
# judges' games on the shipped deals.
_CAUTION, _LEAN = 1.05, 0.6


class Findings:
    """`games` has `player`, `won` and `deal`, a row of `deals`. Each of `deals` was played."""

    def __init__(self, games: pl.DataFrame, deals: pl.DataFrame) -> None:
        # A deal without a known win has no difficulty, and is taken for the hardest.
        self._odds = odds = _odds_of(deals["difficulty"].fill_null(100).to_numpy())
        self._traits = _hardness_traits(odds, deals["hint_won"].fill_null(False).to_numpy())
        self._groups = deals["group"]
        deal, won = games["deal"].to_numpy(), games["won"].to_numpy()
        self._plays, self._wins = np.bincount(deal), np.bincount(deal[won], minlength=len(odds))
        self._players = _players_of(games["player"], odds[deal] / (odds.std() + 0.01))
        self._deals = Population(
            self._plays,
            Trend(self._traits, *_HARDNESS),
            Trend(_scatter_traits(odds), *_LOG_DEAL_SCATTER),
        )
        self._covariance = Fit(deal, won, self._players, self._deals).trend_covariance()

        # These stand for everyone. Each player counts as often as they play.
        played = self._players.games
        shares = (np.arange(_TYPICAL_PLAYERS) + 0.5) / _TYPICAL_PLAYERS
        self._skills = np.quantile(self._players.values.repeat(played), shares)
        self._skill_variance = np.average(self._players.variances, weights=played)
        # Turns the trend's weights into the height and slope of the nearest straight line.
        # The first rows keep it defined when all deals have one difficulty.
        rows = np.r_[np.eye(2, len(self._covariance)) / 10, self._traits]
        self._to_line = np.linalg.pinv(rows[:, :2]) @ rows

    def ratings(self) -> dict[str, Any]:
        """A rating is the difficulty at which the line is as hard as the deal."""
        deals, middle = self._deals, self._odds.mean()
        height, slope = self._to_line @ deals.weights
        # A flat line cannot be read backwards, so a steeper one through its middle stands in.
        steepness = max(slope, np.mean(deals.firmness**-0.5) / 2)
        rated = middle + (deals.values - height - slope * middle) / steepness
        # An error of the trend moves the line, and a deal as far as it lacks games of its own.
        borrowed = (deals.variances * deals.firmness)[:, None] * self._traits
        levers = borrowed - self._to_line[0] - np.outer(rated, self._to_line[1])
        doubt = _CAUTION * np.sqrt(deals.variances + self._trend_variance(levers))
        chance, _ = expected_chance(self._players.values.mean() - deals.values, deals.variances)
        # Games that are all lost cannot tell hard from far harder, nor won ones easy from easier.
        lean = _LEAN * (1 - 2 * chance) * deals.variances
        errors = np.outer(_SIDES, doubt) + np.array([0 * lean, lean.clip(max=0), lean.clip(min=0)])
        rating, low, high = 100 * expit(_CENTRE + rated + errors / steepness)
        return {
            "plays": self._plays,
            "wins": self._wins,
            "rating": rating.round(2),
            "low": np.floor(low * 100) / 100,
            "high": np.ceil(high * 100) / 100,
            "win_chance": chance.round(4),
        }

    def agreement(self) -> Floats:
        """The correlation of odds and hardness among the played deals, and its 95% bounds."""
        if len(set(self._odds)) < _FEWEST_DIFFICULTIES:
            return np.array([0.0, -1, 1])
        deals, covariance = self._deals, self._covariance
        # The belief that difficulty matters must not answer for the games, so all but a trace of
        # it is taken out again.
        believed, doubt = _HARDNESS[:, 1]
        gain = covariance[1] / (1.001 * doubt**2 - covariance[1, 1])
        weights = deals.weights + gain * (deals.weights[1] - believed)
        covariance = covariance + np.outer(gain, covariance[1])

        to_slope = self._to_line[1]
        bent = self._traits @ weights - self._odds * (to_slope @ weights)
        scale = self._odds.std() / np.sqrt(bent.var() + np.mean(1 / deals.firmness))
        # The ratio of what the line explains to what it does not, with Fieller's interval.
        ratio = scale * to_slope @ weights
        # As with Student's t, few deals leave more doubt than their scatter shows.
        slope_variance = scale**2 * to_slope @ covariance @ to_slope * (1 + 5 / len(bent))
        usual = _scatter_traits(self._odds).mean(axis=0)
        scatter_variance = min(usual @ deals.scatter_covariance @ usual, 0.2)
        firm = 1 - _SIDES**2 * scatter_variance
        reach = np.sqrt(slope_variance * firm + ratio**2 * scatter_variance)
        ratios = (ratio + _SIDES * reach) / firm
        return np.asarray(ratios / np.hypot(1, ratios)).round(3)

    def levels(self) -> dict[str, LevelWins]:
        found: dict[str, LevelWins] = {}
        deals, further = self._deals, set(self._groups.drop_nulls()) - set(PROMISES)
        for level in (*LEVELS, *sorted(further)):
            chosen = self._groups.eq_missing(level).to_numpy()
            if not chosen.any():
                continue
            # Other deals of its difficulty bend the trend, so the level's own games correct it.
            evidence = 1 + (1 / deals.variances - deals.firmness)[chosen].sum()
            hardness = deals.values[chosen] + deals.pull()[chosen].sum() / evidence
            doubt = max(self._trend_variance(self._traits[chosen].mean(axis=0)), 1 / evidence)
            chances = self._chances(hardness, deals.variances[chosen], doubt)
            found[level] = LevelWins(
                games=self._plays[chosen].sum(),
                wins=self._wins[chosen].sum(),
                everyone=_as_chance(chances.mean(axis=1)),
            )
        for easier, level in pairwise(LEVELS):
            if easier in found and level in found:
                above, below = found[easier].everyone, found[level].everyone
                same = feel_the_same((above.low, above.high), (below.low, below.high))
                found[level].same_as_easier = same
        return found

    def curve(self, pack: str) -> list[Chance]:
        """A level's promise about hints picks its deals too, and players may feel that."""
        odds = _odds_of(np.array(CURVE_DIFFICULTIES))
        hint_rate = np.mean(PROMISES[pack].hint_rate)
        traits = _hardness_traits(odds, np.full_like(odds, hint_rate))
        weights = self._deals.weights
        variances = np.exp(2 * _scatter_traits(odds) @ self._deals.scatter_weights)
        variances += hint_rate * (1 - hint_rate) * weights[2] ** 2
        chances = self._chances(traits @ weights, variances, self._trend_variance(traits))
        return [_as_chance(each) for each in chances.T]

    def _chances(self, hardness: Floats, variances: Floats, doubt: Floats) -> Floats:
        """That any of the log's players wins each deal: a row of rates, and two of their bounds.

        `variances` are each deal's own. `doubt` is the variance of an error that they share.
        """
        eases = np.outer(_SIDES, np.sqrt(doubt)) - hardness
        variances = variances + self._skill_variance
        total = sum(expected_chance(skill + eases, variances)[0] for skill in self._skills)
        return np.asarray(total / _TYPICAL_PLAYERS)

    def _trend_variance(self, levers: Floats) -> Any:
        return np.abs(np.sum(levers @ self._covariance * levers, axis=-1))


def _players_of(player: pl.Series, chosen: Floats) -> Population:
    """Strong players choose hard deals, so the odds that a player chose are a sign of skill."""
    numbers = player.rle_id().to_numpy()
    played = np.bincount(numbers)
    choices = np.bincount(numbers, chosen) / played
    signs = np.column_stack([choices, np.abs(choices - choices.mean())])
    skill = Trend(signs - signs.mean(axis=0), *_SKILL)
    return Population(played, skill, Trend(np.ones((len(played), 1)), *_LOG_PLAYER_SCATTER))


def _as_chance(row: Floats) -> Chance:
    rate, low, high = row.round(4)
    return Chance(rate=rate, low=low, high=high)


def _odds_of(difficulty: Floats) -> Floats:
    return np.asarray(logit(np.clip(difficulty / 100, *_EXTREMES)) - _CENTRE)


def _hardness_traits(odds: Floats, hints_win: Floats) -> Floats:
    """A straight line's two, whether hints win the deal, and one for each bend."""
    return np.column_stack([np.ones_like(odds), odds, hints_win, np.abs(odds[:, None] - _BENDS)])


def _scatter_traits(odds: Floats) -> Floats:
    """The scatter may change at one pace among the easier deals, and at another among the rest."""
    return np.column_stack([np.ones_like(odds), odds, odds.clip(0)])
