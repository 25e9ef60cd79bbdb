import pytest

from pipeline._site_hint.hint import RUNNING_HINT
from tests.site_hint.hints import FaultyHints


@pytest.fixture
def faulty(tmp_path):
    yield FaultyHints(tmp_path)
    RUNNING_HINT.stop()
