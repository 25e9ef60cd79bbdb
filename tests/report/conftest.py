import pytest

from tests.web.programs import chromium_running


@pytest.fixture(scope="module")
def browser():
    with chromium_running() as launched:
        yield launched


@pytest.fixture
def charts_left_blank():
    """Here they are drawn."""
