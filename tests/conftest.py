"""One small real store, built once and shared by every test that reads one."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from filelock import FileLock

from pipeline._cli.app import run


class Built(NamedTuple):
    data: Path
    reports: Path


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The folders of `crescent build --seed 1 --deals 60`. Tests must not change them."""
    base = tmp_path_factory.getbasetemp()
    # Under xdist every worker has a base of its own, inside one that they share.
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    folders = Built(shared / "built" / "data", shared / "built" / "reports")
    with FileLock(shared / "built.lock"):
        if not (folders.reports / "index.html").exists():
            places = ["--data", str(folders.data), "--reports", str(folders.reports)]
            assert run(["build", *places, "--seed", "1", "--deals", "60", "--jobs", "1"]) == 0
    return folders


@pytest.fixture
def data_copy(built, tmp_path):
    """A copy of the shared store that a test may change."""
    return shutil.copytree(built.data, tmp_path / "data")
