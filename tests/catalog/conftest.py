import shutil

import pytest

from tests.catalog.designed import write_designed


@pytest.fixture(scope="session")
def designed(tmp_path_factory):
    return write_designed(tmp_path_factory.mktemp("designed") / "data")


@pytest.fixture
def data(designed, tmp_path):
    return shutil.copytree(designed, tmp_path / "data")
