import numpy as np

from crescent_core._engine.network.evaluation import shipped_weights
from pipeline._cli.app import run


def test_training_is_fixed_by_its_seed(tmp_path):
    paths = [tmp_path / f"{name}.npz" for name in ("first", "same", "other")]
    for path, seed in zip(paths, "556", strict=True):
        assert run(["train", "--out", str(path), "--seed", seed, "--batches", "1"]) == 0
    first, same, other = (path.read_bytes() for path in paths)
    assert first == same != other
    with np.load(paths[0]) as trained:
        assert trained["rows"].dtype == np.int16
        assert trained["rows"].shape == shipped_weights().rows.shape
