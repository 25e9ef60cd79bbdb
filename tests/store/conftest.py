import json
import shutil

import pytest

import pipeline._report
from tests.cli.running import crescent
from tests.factory.remembered_work import remembering_checks, remembering_grades
from tests.factory.stores import STORED_RUNS


@pytest.fixture
def data(tmp_path):
    """A folder of the second release, with nights, a withdrawal, a collection and ratings."""
    return shutil.copytree(STORED_RUNS / "format-2", tmp_path / "data")


@pytest.fixture
def on(data, tmp_path, monkeypatch):
    """`on(folder, "withdraw any:1")` runs that command there, and draws no report."""
    monkeypatch.setattr(pipeline._report, "write_report", lambda *_, **__: {"sources": []})

    def command(folder, line, *more, status=0):
        name, *options = line.split()
        if name in ("build", "nightly", "regrade"):
            options += ["--reports", tmp_path / "reports"]
        if name in ("build", "nightly", "regrade", "deepen", "verify", "calibrate"):
            options += ["--jobs", 1]
        return crescent(name, "--data", folder, *options, *more, status=status)

    with remembering_grades(), remembering_checks():
        yield command


@pytest.fixture
def exported(on, tmp_path):
    """The id at each place of a folder's export."""

    def places(folder):
        on(folder, "export --format jsonl --out", out := tmp_path / "export.jsonl")
        rows = map(json.loads, out.read_text().splitlines())
        return {(row["pack"], row["position"]): row["id"] for row in rows}

    return places
