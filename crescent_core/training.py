"""Trains the solver's network by self-play."""

from ._engine.network.evaluation import shipped_weights, weights_to_bytes
from ._engine.training.self_play import GAMES_A_BATCH, train

__all__ = ["GAMES_A_BATCH", "shipped_weights", "train", "weights_to_bytes"]
