"""Trains the solver's network by self-play."""

from ._engine.network.weights import shipped_weights, weights_to_bytes
from ._engine.training.trainer import GAMES_A_BATCH, train

__all__ = ["GAMES_A_BATCH", "shipped_weights", "train", "weights_to_bytes"]
