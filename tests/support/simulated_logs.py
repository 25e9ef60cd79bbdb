"""Logs of games by simulated players, of whom the strong ones choose hard deals."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import expit, ndtr

Floats = NDArray[np.float64]

_NEW_YEAR_2027 = 1_798_761_600


class Choices(NamedTuple):
    """A game a row. `skill` is standard normal, and `deal` is a place among the difficulties."""

    player: NDArray[np.int64]
    skill: Floats
    deal: NDArray[np.int64]


def choose_deals(
    difficulty: Floats,
    games: int,
    games_a_player: float,
    random: np.random.Generator,
    ambition: float = 0.7,
) -> Choices:
    """Most players play a few games and some play many. Every deal is as likely as any other.

    `ambition` is the correlation between a player's skill and the difficulty that they choose.
    """
    keenness = random.lognormal(0, 1, round(games / games_a_player))
    player = random.choice(len(keenness), games, p=keenness / keenness.sum())
    skill = random.normal(size=len(keenness))[player]
    wanted = ndtr(ambition * skill + np.sqrt(1 - ambition**2) * random.normal(size=games))
    rank = np.minimum(wanted * len(difficulty), len(difficulty) - 1).astype(int)
    return Choices(player, skill, np.argsort(difficulty)[rank])


def play_by_odds(
    choices: Choices, hardness: Floats, random: np.random.Generator
) -> NDArray[np.bool_]:
    """Wins as the Rasch model has them. `hardness` is each deal's log-odds of a loss."""
    chance = expit(choices.skill - hardness[choices.deal])
    return np.asarray(random.random(len(chance)) < chance)


def play_as(choices: Choices, chances: Floats, random: np.random.Generator) -> NDArray[np.bool_]:
    """Wins by players of a few equally common kinds. `chances` has a column for each kind."""
    chance = chances[choices.deal, kind_of(choices, chances.shape[1])]
    return np.asarray(random.random(len(chance)) < chance)


def kind_of(choices: Choices, kinds: int) -> NDArray[np.int64]:
    """For each game, its player's kind. The weakest players are of kind 0."""
    return np.asarray(ndtr(choices.skill) * kinds, np.int64)


def as_log(choices: Choices, ids: pl.Series, won: NDArray[np.bool_]) -> pl.DataFrame:
    """Its times follow its rows."""
    log = pl.DataFrame({"player": choices.player, "deal": ids.gather(choices.deal), "won": won})
    return log.with_columns(started=_NEW_YEAR_2027 + pl.int_range(pl.len()))
