"""Fits players' skill and deals' hardness together: the Rasch model, in log-odds.

A player wins with the chance `expit(skill - hardness)`. Hardness scatters around a line in our
difficulty, and skill around a line in the difficulty of the deals that the player chose. Both
lines and both scatters are learned from the games.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit

from .first_games import FirstGames

Floats = NDArray[np.float64]

_SCATTER_BOUNDS = (0.05, 3.0)
_DOUBT_OF_LOG_SCATTER = 0.4
_MOST_CHANGE = 0.5
_MOST_WITNESSES = 300_000


class Belief(NamedTuple):
    """A normal prior."""

    mean: float
    doubt: float


# What is assumed until the games say otherwise. A log of a few hundred games outweighs it.
_AVERAGE_HARDNESS = Belief(1.0, 3.0)
_SKILL_BY_CHOICE = Belief(0.0, 0.5)
_DEAL_SCATTER, _PLAYER_SCATTER = 0.5, 1.0

_MOST_ROUNDS = 30
_LONGEST_STEP = 1.5
_SETTLED = 0.004
"""In standard deviations of hardness: at most a sixth of a point of a rating."""


class Population:
    """`values` and `variances` describe each member's posterior."""

    def __init__(
        self, games: NDArray[np.intp], traits: list[Floats], beliefs: list[Belief], scatter: float
    ) -> None:
        # One game says nothing of the scatter, and more members than this add nothing to it.
        regulars = np.flatnonzero(games > 1)
        self._witnesses = regulars[:: 1 + len(regulars) // _MOST_WITNESSES]
        self.traits = np.column_stack(traits)
        self._believed = np.array([belief.mean for belief in beliefs])
        self._firmness = np.diag([belief.doubt**-2 for belief in beliefs])
        self._products = self.traits.T @ self.traits
        self._believed_scatter = self.scatter = scatter
        self._pace, self._change = 0.5, 0.0
        self.values: Floats = self.traits @ self._believed
        self.variances: Floats = np.full(len(self.values), scatter**2)

    @property
    def line(self) -> Floats:
        """What each trait adds to a value."""
        return np.asarray(self._believed + self._line_through(self._offsets))

    @property
    def own_shares(self) -> Floats:
        """How far each value rests on the member's own games, from 0 to 1."""
        return np.asarray(1 - self.variances / self.scatter**2)

    def line_covariance(self) -> Floats:
        precision = (self.traits.T * self.own_shares) @ self.traits / self.scatter**2
        return np.asarray(np.linalg.inv(precision + self._firmness), dtype=np.float64)

    def standard_values(self) -> Floats:
        spread = np.sqrt(self.values.var() + self.variances.mean())
        return np.asarray((self.values - self.values.mean()) / spread)

    def pull(self) -> Floats:
        """The force with which the prior draws each value back to the line."""
        return self.stiffness(self._offsets)

    def stiffness(self, step: Floats) -> Floats:
        """How much harder the prior pulls after this step, which the line follows."""
        return (step - self.traits @ self._line_through(step)) / self.scatter**2

    def learn(self, step: Floats, information: Floats) -> None:
        """Take a step, and move to the scatter under which the members' games are likeliest."""
        self.values = self.values + step
        # Where its own games alone would put each member, counted from the line.
        noise = 1 / information[self._witnesses]
        squares = (self.pull()[self._witnesses] * (self.scatter**2 + noise)) ** 2

        def misfit(log_scatter: float) -> float:
            variances = np.exp(2 * log_scatter) + noise
            oddness = (log_scatter - np.log(self._believed_scatter)) / _DOUBT_OF_LOG_SCATTER
            return float(np.sum(np.log(variances) + squares / variances) + oddness**2)

        best = minimize_scalar(misfit, bounds=np.log(_SCATTER_BOUNDS), options={"xatol": 1e-4})
        # Where members have few games each the estimate overshoots, so each turn halves the pace.
        change = float(np.clip(best.x - np.log(self.scatter), -_MOST_CHANGE, _MOST_CHANGE))
        self._pace = self._pace / 2 if change * self._change < 0 else min(self._pace * 1.2, 1)
        self._change = change
        self.scatter *= float(np.exp(self._pace * change))
        self.variances = 1 / (information + self.scatter**-2)

    @property
    def _offsets(self) -> Floats:
        return np.asarray(self.values - self.traits @ self._believed)

    def _line_through(self, values: Floats) -> Floats:
        products = self._products + self._firmness * self.scatter**2
        return np.asarray(np.linalg.solve(products, self.traits.T @ values), dtype=np.float64)


@dataclass(frozen=True)
class Fit:
    players: Population
    deals: Population

    def win_chances(self) -> Floats:
        """Of the log's average player, on each deal."""
        edge = self.players.values.mean() - self.deals.values
        return np.asarray(expit(edge * _damping(self.deals.variances)))


def fit_games(
    games: FirstGames, scores: Floats, steepness: Belief, after_round: Callable[[], None]
) -> Fit:
    """`scores` holds each deal's difficulty as a normal score."""
    played = np.bincount(games.player)
    choices = np.bincount(games.player, scores[games.deal]) / played
    players = Population(played, [choices - choices.mean()], [_SKILL_BY_CHOICE], _PLAYER_SCATTER)
    del played, choices
    deals = Population(
        np.bincount(games.deal),
        [np.ones_like(scores), scores],
        [_AVERAGE_HARDNESS, steepness],
        _DEAL_SCATTER,
    )
    for _ in range(_MOST_ROUNDS):
        before = deals.standard_values()
        _improve(games, players, deals)
        after_round()
        if np.abs(deals.standard_values() - before).max() < _SETTLED:
            break
    return Fit(players, deals)


def _improve(games: FirstGames, players: Population, deals: Population) -> None:
    """One Newton step for everyone at once, then new scatters."""
    weights, player_surprise, deal_surprise = _evidence(games, players, deals)
    player_weight, deal_weight = weights.sum(axis=1), weights.sum(axis=0)
    split = len(player_weight)

    def curvature(step: Floats) -> Floats:
        skill, hardness = step[:split], step[split:]
        on_players = player_weight * skill + players.stiffness(skill) - weights @ hardness
        on_deals = deal_weight * hardness + deals.stiffness(hardness) - weights.T @ skill
        return np.concatenate([on_players, on_deals])

    slope = np.concatenate([player_surprise - players.pull(), -deal_surprise - deals.pull()])
    diagonal = np.concatenate(
        [player_weight + players.scatter**-2, deal_weight + deals.scatter**-2]
    )
    shape = (len(slope), len(slope))
    step, _ = cg(
        LinearOperator(shape, curvature, dtype=float),
        slope,
        M=LinearOperator(shape, lambda rest: rest / diagonal, dtype=float),
        rtol=0.01,
        maxiter=50,
    )
    step = step.clip(-_LONGEST_STEP, _LONGEST_STEP)
    # A game says less about a deal the less is known of its player, and the other way round.
    weights.data **= 2
    of_players = player_weight - weights @ deals.variances
    of_deals = deal_weight - weights.T @ players.variances
    players.learn(step[:split], np.maximum(of_players, player_weight / 4))
    deals.learn(step[split:], np.maximum(of_deals, deal_weight / 4))


def _evidence(
    games: FirstGames, players: Population, deals: Population
) -> tuple[csr_array, Floats, Floats]:
    """What each game tells, and by how many wins each player and deal beat the expectation."""
    counts = np.bincount(games.player)
    damping = _damping(np.repeat(players.variances, counts) + deals.variances[games.deal])
    chance = expit((np.repeat(players.values, counts) - deals.values[games.deal]) * damping)
    starts = np.concatenate([[0], counts.cumsum()]).astype(games.deal.dtype)
    shape = (len(counts), len(deals.values))
    surprises = csr_array((games.won - chance, games.deal, starts), shape)
    weights = csr_array((chance * (1 - chance) * damping + 1e-9, games.deal, starts), shape)
    return weights, surprises.sum(axis=1), surprises.sum(axis=0)


def _damping(variance: Floats) -> Floats:
    """Doubt about the log-odds moves the expected chance towards a half (MacKay, 1992)."""
    return 1 / np.sqrt(1 + np.pi / 8 * variance)
