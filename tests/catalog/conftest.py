import pytest

from tests.catalog.designed import write_designed


@pytest.fixture
def data(tmp_path):
    return write_designed(tmp_path / "data")
