"""Trains the solver's network by self-play. The same seed gives the same weights on one machine."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from crescent_core._engine.network.evaluation import Weights
from crescent_core._engine.position.translation import to_record
from crescent_core._engine.search.hunt import Tactics
from crescent_core.deals import deal
from crescent_core.rules import Position

from .model import new_model, to_weights
from .self_play import new_pupil, play_game, shuffle_piles, study

GAMES_A_BATCH = 200
# A hard deal with four redeals is much like a common one with fewer, so fewer are practised most.
_REDEALS = (3, 4, 3, 3, 2)
_NODES_A_ROUND = 900
_TACTICS = Tactics(plateau=25, entry_plateau=0, greed=50, turn=2**30)
_LESSONS_KEPT = 1_500_000
_STUDIES_A_LESSON = 6
_RATE = 0.002


class Checkpoint(NamedTuple):
    weights: Weights
    win_rate: float


def train(seed: int, batches: int) -> Iterator[Checkpoint]:
    """Play a batch of games, study, and yield the weights so far."""
    model = new_model(seed)
    pupil = new_pupil(_NODES_A_ROUND, _TACTICS, _LESSONS_KEPT, ~seed)
    start = to_record(Position.start(deal(0), 0))
    cards = np.setdiff1d(np.union1d(start["top"], start["beneath"]), 0).astype(np.uint8)
    weights = to_weights(model)
    for batch in range(batches):
        known, wins = int(pupil.written[0]), 0
        for game in range(GAMES_A_BATCH):
            start["redeals"] = _REDEALS[game % len(_REDEALS)]
            shuffle_piles(start, cards, pupil.dice)
            wins += play_game(pupil, start, weights)
        rate = _RATE * min(1, 2 * (1 - batch / batches))
        study(pupil, model, (int(pupil.written[0]) - known) * _STUDIES_A_LESSON, rate)
        weights = to_weights(model)
        yield Checkpoint(weights, wins / GAMES_A_BATCH)
