"""Trained weights as bytes, and the ones that ship with the package."""

import io
from functools import cache
from importlib.resources import files

import numpy as np

from .evaluation import SHAPES, Network, Weights, aligned, new_network

_FORMAT_VERSION = 1


def weights_to_bytes(weights: Weights) -> bytes:
    stream = io.BytesIO()
    np.savez_compressed(stream, format_version=_FORMAT_VERSION, **weights._asdict())
    return stream.getvalue()


@cache
def shipped_weights() -> Weights:
    with (files(__package__) / "weights.npz").open("rb") as stream, np.load(stream) as arrays:
        weights = Weights(*(aligned(arrays[name]) for name in Weights._fields))
        # Compiled code would read past the end of weights made for another network.
        if arrays["format_version"] != _FORMAT_VERSION or [w.shape for w in weights] != SHAPES:
            raise RuntimeError("weights.npz was not trained for this engine: run `crescent train`")
    return weights


@cache
def shipped_network() -> Network:
    """Threads may share its memo, because a kernel holds the interpreter's lock."""
    return new_network(shipped_weights())
