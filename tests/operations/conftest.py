"""These work on a folder with a build, a night and an import: six deals in each pack."""

import json
import shutil
from unittest.mock import patch

import pytest

import pipeline._report
from crescent_core.deals import deal
from tests.cli.running import crescent


@pytest.fixture(scope="session")
def operated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("operated")
    data = folder / "data"
    with patch.object(pipeline._report, "write_report", lambda *_: {"sources": []}):
        pipeline.build(data, folder, deals=16, jobs=1)
        pipeline.nightly(data, folder, date="2027-01-05", deals=8, jobs=1)
    crescent("import", "-", "--data", data, "--jobs", 1, stdin=f"{deal(9, 1)}\n{deal(9, 2)}")
    return data


@pytest.fixture
def data(operated, tmp_path):
    return shutil.copytree(operated, tmp_path / "data")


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
