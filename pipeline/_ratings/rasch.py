"""Fits players' skill and deals' hardness together: the Rasch model, in log-odds.

A player wins with the chance `expit(skill - hardness)`. Skills and hardnesses each scatter around
a trend, and both the trends and the widths of the scatter are learned from the games.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg

Floats = NDArray[np.float64]

_MOST_ROUNDS = 30
_LONGEST_STEP = 1.5
_SETTLED = 0.002
_FREAK = 4
"""In standard deviations: a member that lies further out widens the scatter no more."""
_GAUSS_HERMITE = ((-1, 1 / 6), (0, 2 / 3), (1, 1 / 6))
# Where members have few games each, a whole step of the scatter overshoots.
_SCATTER_PACE, _MOST_SCATTER_STEP = 0.5, 0.3


class Trend(NamedTuple):
    """A weighted sum of traits, with a row of `traits` for each member.

    Until the games say otherwise, each weight is taken to be `believed`, give or take `doubts`.
    """

    traits: Floats
    believed: Floats
    doubts: Floats

    def covariance(self, precisions: Floats) -> Floats:
        """Of the weights, if each member's value were known with this precision."""
        seen = (self.traits.T * precisions) @ self.traits
        return np.asarray(np.linalg.inv(seen + np.diag(self.doubts**-2)), float)


class Population:
    """The players or the deals. `values` and `variances` say what is known of each member."""

    def __init__(self, games: Any, trend: Trend, log_scatter: Trend) -> None:
        self.games, self.trend, self._log_scatter = games, trend, log_scatter
        # One game says nothing of the scatter.
        self._is_witness = games > 1
        self._set_scatter(log_scatter.believed)
        self.values = trend.traits @ trend.believed
        self.variances = 1 / self.firmness

    @property
    def weights(self) -> Floats:
        """Of the trend that fits the values best."""
        offsets = self.values - self.trend.traits @ self.trend.believed
        return self.trend.believed + self._weights_for(offsets)

    def pull(self) -> Floats:
        """The force with which each value is drawn back to the trend."""
        return self.firmness * (self.values - self.trend.traits @ self.weights)

    def stiffness(self, step: Floats) -> Floats:
        """How much harder they are drawn after this step, which the trend follows."""
        return self.firmness * (step - self.trend.traits @ self._weights_for(step))

    def learn(self, step: Floats, information: Floats) -> None:
        """Takes the step, and then one of Fisher's scoring for the scatter."""
        self.values = self.values + step
        own_shares = self._is_witness * information / (information + self.firmness)
        scatter = self._log_scatter
        squares = np.minimum(self.pull() ** 2 / self.firmness, _FREAK**2 * own_shares)
        excess = squares - own_shares
        oddness = (self.scatter_weights - scatter.believed) / scatter.doubts**2
        self.scatter_covariance = scatter.covariance(2 * own_shares**2)
        change = _SCATTER_PACE * self.scatter_covariance @ (excess @ scatter.traits - oddness)
        change /= max(1, np.abs(scatter.traits @ change).max() / _MOST_SCATTER_STEP)
        self._set_scatter(self.scatter_weights + change)
        self.variances = 1 / (information + self.firmness)

    def _set_scatter(self, weights: Floats) -> None:
        self.scatter_weights = weights
        self.firmness = np.exp(-2 * self._log_scatter.traits @ weights)
        self.trend_covariance = self.trend.covariance(self.firmness)

    def _weights_for(self, offsets: Floats) -> Floats:
        return self.trend_covariance @ (self.firmness * offsets @ self.trend.traits)


class Fit:
    """Learns `players` and `deals` from games in which each player's stand together.

    The first trait of the deals must be the constant 1.
    """

    def __init__(self, deal: Any, won: Any, players: Population, deals: Population) -> None:
        self._played, self._deal, self._won = players.games, deal, won
        self.players, self.deals = players, deals
        for _ in range(_MOST_ROUNDS):
            before = deals.values
            self._improve()
            if np.abs(deals.values - before).mean() < _SETTLED:
                break

    def trend_covariance(self) -> Floats:
        """Of the weights of the deals' trend, with hardness counted from the players' mean skill.

        It includes the doubt about whether a level is easy or its players are strong.
        """
        deals, split = self.deals, len(self._played)
        levers = deals.trend_covariance @ deals.trend.traits.T * deals.firmness
        shares = self._played / self._played.sum()
        columns = []
        for at, lever in enumerate(levers):
            moved = self._solve(-shares * (at == 0), lever, tolerance=0.001)
            column = levers @ moved[split:]
            column[0] -= shares @ moved[:split]
            columns.append(column)
        return np.asarray(deals.trend_covariance + columns)

    def _improve(self) -> None:
        """One of Newton's steps for everyone at once, then new scatters."""
        players, deals = self.players, self.deals
        on_players, on_deals = self._weigh_games()
        step = self._solve(on_players - players.pull(), on_deals - deals.pull(), tolerance=0.01)
        skill, hardness = np.split(step.clip(-_LONGEST_STEP, _LONGEST_STEP), [len(on_players)])
        # A game says less about a deal the less is known of its player, and the other way round.
        squares = self._by_player(self._evidence.data**2)
        of_players = self._of_players - squares @ deals.variances
        of_deals = self._of_deals - squares.T @ players.variances
        players.learn(skill, np.maximum(of_players, self._of_players / 4))
        deals.learn(hardness, np.maximum(of_deals, self._of_deals / 4))

    def _weigh_games(self) -> tuple[Floats, Floats]:
        """Notes how much each game tells, and gives each player's and deal's unexpected results."""
        players, deals = self.players, self.deals
        chance, evidence = expected_chance(
            self._by_game(players.values, -deals.values),
            self._by_game(players.variances, deals.variances),
        )
        self._evidence = self._by_player(evidence + 1e-9)
        self._of_players, self._of_deals = self._evidence.sum(axis=1), self._evidence.sum(axis=0)
        surprises = self._by_player(self._won - chance)
        return surprises.sum(axis=1), -surprises.sum(axis=0)

    def _by_game(self, of_players: Floats, of_deals: Floats) -> Any:
        """Each game's sum of the two, in single precision, which saves half the time."""
        return of_players.astype("f").repeat(self._played) + of_deals.astype("f")[self._deal]

    def _by_player(self, values: Floats) -> csr_array:
        """A table of one value a game, with a row for each player and a column for each deal."""
        starts = np.r_[0, self._played.cumsum()].astype(self._deal.dtype)
        return csr_array((values.astype(float, copy=False), self._deal, starts))

    def _solve(self, on_players: Floats, on_deals: Floats, tolerance: float) -> Floats:
        """How far these forces would move all skills and hardnesses, by conjugate gradients."""
        players, deals, evidence = self.players, self.deals, self._evidence

        def resistance(step: Floats) -> Any:
            skill, hardness = np.split(step, [len(on_players)])
            return np.r_[
                self._of_players * skill + players.stiffness(skill) - evidence @ hardness,
                self._of_deals * hardness + deals.stiffness(hardness) - evidence.T @ skill,
            ]

        diagonal = np.r_[self._of_players + players.firmness, self._of_deals + deals.firmness]
        shape = (len(diagonal), len(diagonal))
        step, _ = cg(
            LinearOperator(shape, resistance, dtype=float),
            np.r_[on_players, on_deals],
            M=LinearOperator(shape, lambda rest: rest / diagonal, dtype=float),
            rtol=tolerance,
            maxiter=60,
        )
        return np.asarray(step)


def expected_chance(edge: Floats, variance: Floats) -> tuple[Floats, Floats]:
    """The chance of a win at log-odds that are in doubt, and how fast it grows with them."""
    spread = np.sqrt(3 * variance)
    mean, growth = np.zeros_like(edge), np.zeros_like(edge)
    for side, weight in _GAUSS_HERMITE:
        chance = 1 / (1 + np.exp(side * spread - edge))
        mean += weight * chance
        growth += weight * chance * (1 - chance)
    return mean, growth
