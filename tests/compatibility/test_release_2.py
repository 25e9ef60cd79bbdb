"""A folder of release 2ca6c56, with a withdrawal, a collection and ratings, lives on."""

import shutil

import polars as pl

import pipeline
from tests.factory.stores import STORED_RUNS

STORED_RUN = STORED_RUNS / "format-2"


def test_its_stored_run_takes_a_night_and_keeps_all_it_had(tmp_path):
    data = shutil.copytree(STORED_RUN, tmp_path / "data")
    night = pipeline.nightly(data, tmp_path / "reports", date="2027-02-01", deals=4, jobs=1)
    assert (night["released"], night["added"]["any"]) == (["night-2027-02-01"], 1)
    before, after = (pipeline.scan(folder).collect() for folder in (STORED_RUN, data))
    assert after.head(30).equals(before) and len(after) == 34
    assert after.filter("withdrawn").select("pack", "position").rows() == [("any", 2)]
    assert len(after.filter(pl.col("rating").is_not_null())) == 4
    steps = [(row["step"], row["position"]) for row in pipeline.read_pack("first", data)]
    assert steps == [(1, 3), (2, 1)]
    assert pipeline.status(data)["grader_version"] == 2
    assert pipeline.verify(data, jobs=1)["ok"]
