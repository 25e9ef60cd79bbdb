import pytest

from pipeline._site_hint.keeper import KEEPER
from tests.site_hint.hints import FaultyHints


@pytest.fixture
def faulty(tmp_path):
    yield FaultyHints(tmp_path)
    KEEPER.stop()
