"""Small real stores, each built once and shared by every test that reads one."""

import datetime
import gc
import os
import shutil
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest
from filelock import FileLock

from pipeline._cli.app import run
from tests.support.commands import cheaply, command

# As the command does: Python's default has the collector walk the libraries again and again.
gc.set_threshold(50_000)

TODAY = datetime.date(2026, 12, 29)
SLOW_FOLDERS = {"benchmarks", "factory", "releases", "site", "site_hint", "store", "tests"}


@pytest.fixture(autouse=True)
def _no_settings_from_outside(monkeypatch):
    monkeypatch.delenv("CRESCENT_CONFIG", raising=False)


@pytest.fixture(autouse=True, scope="session")
def _always_the_same_day():
    """Neither the date nor a midnight during the run may change a result."""
    with (
        patch("pipeline._health.dates.today", lambda: TODAY),
        patch("pipeline._store.writer.datetime") as clock,
    ):
        clock.date.today.return_value = TODAY
        yield


@pytest.fixture(autouse=True)
def _few_games_for_obstacles(request, monkeypatch):
    """`show` spends most of its time on why a deal is hard, which few tests read."""
    if not request.node.get_closest_marker("all_games"):
        monkeypatch.setattr("pipeline._grading.obstacles._GAMES", 50)
        monkeypatch.setattr("pipeline._grading.obstacles._GAMES_A_SUSPECT", 20)


def pytest_collection_modifyitems(items):
    """The long files go first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.path.parent.name not in SLOW_FOLDERS)


class Built(NamedTuple):
    data: Path
    reports: Path


def shared_folder(tmp_path_factory):
    """Under xdist every worker has a base of its own, inside one that they share."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


def build_once(tmp_path_factory, name, options):
    shared = shared_folder(tmp_path_factory)
    folders = Built(shared / name / "data", shared / name / "reports")
    with FileLock(shared / f"{name}.lock"):
        if not (folders.reports / "index.html").exists():
            places = ["--data", str(folders.data), "--reports", str(folders.reports)]
            assert run(["build", *places, "--seed", "1", "--jobs", "1", *options.split()]) == 0
    return folders


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """40 deals, ten in each pack. Tests must not change them."""
    return build_once(tmp_path_factory, "built", "--deals 40")


@pytest.fixture
def data_copy(built, tmp_path):
    """A copy of the shared store that a test may change."""
    return shutil.copytree(built.data, tmp_path / "data")


@pytest.fixture(scope="session")
def memory(tmp_path_factory):
    """Where grades are remembered. While you work on tests, CRESCENT_TEST_MEMORY keeps them."""
    folder = Path(os.getenv("CRESCENT_TEST_MEMORY") or shared_folder(tmp_path_factory) / "memory")
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture
def graded(memory):
    """Makes commands and the Python interface cheap, and lists the tasks that they have graded."""
    with cheaply(memory) as tasks:
        yield tasks


@pytest.fixture
def data(tmp_path):
    """Where a test's data folder is to be."""
    return tmp_path / "data"


@pytest.fixture
def crescent(graded, data):
    """`crescent("build --deals 8")` works on `data`, and must exit with 0 unless told otherwise."""
    return partial(command, data=data)
