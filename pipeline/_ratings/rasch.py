"""Fits players' skill and deals' hardness together: the Rasch model, in log-odds.

A player wins with the chance `expit(skill - hardness)`. Hardness scatters around a line in our
difficulty, and skill around a line in the difficulty of the deals that the player chose. Both
lines and both scatters are learned from the games.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit

from .first_games import FirstGames
from .population import Belief, Floats, Population

# What is assumed until the games say otherwise. A log of a few hundred games outweighs it.
_AVERAGE_HARDNESS = Belief(1.0, 3.0)
_HARDNESS_BY_DIFFICULTY = Belief(0.7, 0.35)
_SKILL_BY_CHOICE = Belief(0.0, 0.5)
_DEAL_SCATTER, _PLAYER_SCATTER = 0.5, 1.0

_MOST_ROUNDS = 30
_LONGEST_STEP = 1.5
_SETTLED = 0.004
"""In standard deviations of hardness: at most a sixth of a point of a rating."""


@dataclass(frozen=True)
class Fit:
    players: Population
    deals: Population

    def win_chances(self) -> Floats:
        """Of the log's average player, on each deal."""
        edge = self.players.values.mean() - self.deals.values
        return np.asarray(expit(edge * _damping(self.deals.variances)))


def fit_games(games: FirstGames, scores: Floats, after_round: Callable[[], None]) -> Fit:
    """`scores` holds each deal's difficulty as a normal score."""
    played = np.bincount(games.player)
    choices = np.bincount(games.player, scores[games.deal]) / played
    players = Population(played, [choices - choices.mean()], [_SKILL_BY_CHOICE], _PLAYER_SCATTER)
    del played, choices
    deals = Population(
        np.bincount(games.deal),
        [np.ones_like(scores), scores],
        [_AVERAGE_HARDNESS, _HARDNESS_BY_DIFFICULTY],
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
