"""The trained weights that ship with the package."""

from functools import cache
from importlib.resources import files

import numpy as np

from .network import Weights, aligned


@cache
def shipped_weights() -> Weights:
    with (files(__package__) / "weights.npz").open("rb") as stream, np.load(stream) as arrays:
        return Weights(*(aligned(arrays[name]) for name in Weights._fields))
