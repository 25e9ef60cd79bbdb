"""Logs of games by simulated players, of whom the strong ones choose hard deals."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, ndtr

Floats = NDArray[np.float64]

# The correlation between a player's skill and the difficulty of a deal that they choose.
_AMBITION = 0.7


class Choices(NamedTuple):
    """A game a row. `skill` is standard normal, and `deal` is a place among the difficulties."""

    player: NDArray[np.int64]
    skill: Floats
    deal: NDArray[np.int64]


def choose_deals(
    difficulty: Floats, games: int, games_a_player: float, random: np.random.Generator
) -> Choices:
    """Most players play a few games and some play many. Every deal is as likely as any other."""
    keenness = random.lognormal(0, 1, round(games / games_a_player))
    player = random.choice(len(keenness), games, p=keenness / keenness.sum())
    skill = random.normal(size=len(keenness))[player]
    wanted = ndtr(_AMBITION * skill + np.sqrt(1 - _AMBITION**2) * random.normal(size=games))
    rank = np.minimum(wanted * len(difficulty), len(difficulty) - 1).astype(int)
    return Choices(player, skill, np.argsort(difficulty)[rank])


def play_by_odds(
    choices: Choices, hardness: Floats, random: np.random.Generator
) -> NDArray[np.bool_]:
    """Wins as the Rasch model has them. `hardness` is each deal's log-odds of a loss."""
    chance = expit(choices.skill - hardness[choices.deal])
    return np.asarray(random.random(len(chance)) < chance)
