"""Trains the solver's network by self-play. The same seed gives the same weights on one machine."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from crescent_core._engine.network.evaluation import Weights, new_network
from crescent_core._engine.position.translation import to_record
from crescent_core._engine.search.tactics import Tactics
from crescent_core.deals import deal
from crescent_core.rules import Position

from .model import new_model, to_weights
from .self_play import new_pupil, play_game, study

GAMES_A_BATCH = 200
# A hard deal with four redeals is much like a common one with fewer, so fewer are practised most.
_REDEALS = (4, 3, 2, 3, 4, 3, 2, 1)
_NODES_A_ROUND = 900
_TACTICS = Tactics(move=60, card=95, heap=100, plateau=50, entry_plateau=22, turn=0, slack=4)
_DISCOUNT = 0.88
"""What a win is worth for each move that sends no card home, so that short wins come first."""
_LESSONS_KEPT = 1_500_000
_STUDIES_A_LESSON = 6
_RATE = 0.002


class Checkpoint(NamedTuple):
    weights: Weights
    win_rate: float


def train(seed: int, batches: int) -> Iterator[Checkpoint]:
    """Play a batch of games, study, and yield the weights so far."""
    model = new_model(seed)
    pupil = new_pupil(_NODES_A_ROUND, _TACTICS, _DISCOUNT, _LESSONS_KEPT, ~seed)
    start = to_record(Position.start(deal(0), 0))
    cards = np.setdiff1d(np.union1d(start["top"], start["beneath"]), 0).astype(np.uint8)
    network = new_network(to_weights(model))
    for batch in range(batches):
        known, wins = int(pupil.written[0]), 0
        for game in range(GAMES_A_BATCH):
            start["redeals"] = _REDEALS[game % len(_REDEALS)]
            wins += play_game(pupil, network, start, cards)
        rate = _RATE * min(1, 2 * (1 - batch / batches))
        written = int(pupil.written[0])
        study(
            pupil.lessons[:written], model, pupil.dice, (written - known) * _STUDIES_A_LESSON, rate
        )
        network = new_network(to_weights(model))
        yield Checkpoint(network.weights, wins / GAMES_A_BATCH)
