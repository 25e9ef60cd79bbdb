import pytest

from tests.support.commands import try_few_deals


@pytest.fixture(autouse=True)
def _short_trials(monkeypatch):
    try_few_deals(monkeypatch)
