import pytest

from tests.web.conftest import browser

__all__ = ["browser"]


@pytest.fixture
def charts_left_blank():
    """Here they are drawn."""
