import numpy as np

from crescent_core._engine.network.evaluation import shipped_weights
from pipeline._cli.app import run
from pipeline._grading.calibration import load_grader


def test_calibrating_opens_another_redeal_limit_to_build(tmp_path, capsys):
    data = ["--data", str(tmp_path / "data"), "--redeals", "5", "--jobs", "1"]
    build = ["build", *data, "--reports", str(tmp_path / "reports"), "--deals", "8"]
    assert run(build) == 2
    assert "crescent calibrate" in capsys.readouterr().err
    assert run(["calibrate", *data, "--deals", "120", "--grader", "1"]) == 0
    assert load_grader(5, tmp_path / "data").deals == 120
    assert run(build) == 0


def test_training_is_fixed_by_its_seed(tmp_path):
    paths = [tmp_path / f"{name}.npz" for name in ("first", "same", "other")]
    for path, seed in zip(paths, "556", strict=True):
        assert run(["train", "--out", str(path), "--seed", seed, "--batches", "1"]) == 0
    first, same, other = (path.read_bytes() for path in paths)
    assert first == same != other
    with np.load(paths[0]) as trained:
        assert trained["rows"].dtype == np.int16
        assert trained["rows"].shape == shipped_weights().rows.shape
