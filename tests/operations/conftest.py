"""All of these work on a folder of the first release: a build, a night and an import."""

import json
import shutil

import pytest

import pipeline._report
from tests.cli.running import crescent
from tests.compatibility.session import STORED_RUN


@pytest.fixture
def data(tmp_path):
    return shutil.copytree(STORED_RUN, tmp_path / "data")


@pytest.fixture(autouse=True)
def no_report(monkeypatch):
    """Drawing it is slow, and tested with the report."""
    monkeypatch.setattr(pipeline._report, "write_report", lambda *_, **__: {"sources": []})


@pytest.fixture
def on_data(data, tmp_path):
    """`on_data("withdraw hard:1")` runs that on the folder."""

    def command(line, *more, status=0):
        name, *options = line.split()
        if name in ("build", "nightly", "regrade"):
            options += ["--reports", tmp_path / "reports", "--jobs", 1]
        return crescent(name, "--data", data, *options, *more, status=status)

    return command


@pytest.fixture
def exported(on_data, tmp_path):
    """The JSON export with a calendar: its deals by id, and its days."""

    def export(options=""):
        out = tmp_path / "export.json"
        on_data(f"export --format json --calendar 2027-02-01 {options} --out", out)
        document = json.loads(out.read_bytes())
        return {deal["id"]: deal for deal in document["deals"]}, document["calendar"]

    return export
