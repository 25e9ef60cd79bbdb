"""The Python interface raises only the errors that its page names, whatever it is given."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import crescent_core as core
import pipeline

STORED_RUN = Path(__file__).parent / "releases" / "format-1" / "site" / "data"
BOARD = core.deal(1)
START = core.Position.start(BOARD)
ODD_VALUES = [
    *(None, True, -1, 1.5, float("nan"), 10**5000, b"x", [], [10**5000], object(), np.arange(3)),
    *("", "\0", "\ud800", "\udcff", "x" * 5000, "9" * 5000 + ">A", "²>A", Path("\0")),
]
CALLS = [
    (core.deal, {"seed": 1, "number": 1}),
    (core.solve, {"board": BOARD, "redeals": 4, "nodes": 10, "after": ""}),
    (core.hint, {"board": BOARD, "redeals": 4, "after": ""}),
    (core.Position.start, {"board": BOARD, "redeals": 4}),
    (START.play, {"move": "R"}),
    (pipeline.grade, {"board": BOARD, "redeals": 4, "nodes": 10, "data": None}),
    (pipeline.read_pack, {"pack": "easy", "data": STORED_RUN}),
]


@pytest.mark.parametrize(
    ("function", "arguments", "name"),
    [
        pytest.param(function, arguments, name, id=f"{function.__name__}-{name}")
        for function, arguments in CALLS
        for name in arguments
    ],
)
def test_a_wrong_argument_is_an_input_error(function, arguments, name):
    refused = 0
    for value in ODD_VALUES:
        try:
            function(**arguments | {name: value})
        except core.InputError:
            refused += 1
    assert refused >= len(ODD_VALUES) - 2  # None or the empty text may be a default.


@pytest.mark.parametrize("name", ["manifest.json", "easy.parquet"])
@pytest.mark.parametrize("spoil", [Path.mkdir, lambda path: path.symlink_to(path.name)])
def test_a_file_that_cannot_be_opened_is_a_check_error(tmp_path, name, spoil):
    data = shutil.copytree(STORED_RUN, tmp_path / "data")
    (data / "packs" / name).unlink()
    spoil(data / "packs" / name)
    with pytest.raises(pipeline.CheckError, match=name):
        pipeline.read_pack("easy", data)


@pytest.mark.parametrize(
    ("function", "name"),
    [
        *((pipeline.collect, name) for name in ("name", "deals", "data", "title")),
        *((pipeline.withdraw, name) for name in ("deals", "night", "config")),
        *((pipeline.calibrate, name) for name in ("band", "win", "redeals")),
        *((pipeline.rate, name) for name in ("log", "column")),
        *((pipeline.export, name) for name in ("week", "pack", "calendar", "limit")),
        (pipeline.report, "site"),
    ],
)
def test_a_job_refuses_a_wrong_argument_and_changes_nothing(function, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(STORED_RUN, "data")
    before = pipeline.scan().collect()
    for value in ODD_VALUES:
        if value is not None and not (isinstance(value, list) and not value):
            with pytest.raises(core.InputError):
                function(**{name: value})
    assert pipeline.scan().collect().equals(before)
