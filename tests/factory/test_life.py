"""benchmarks/factory_life.py says what is checked, and runs it at length."""

import pytest

from benchmarks.factory_life import live
from pipeline._store.stage import Stage

COMMANDS = {"build", "nightly", "import", "deepen", "withdraw", "regrade", "export"}


def test_no_published_row_is_lost():
    done = live(lives=8, steps=16, seed=1)
    assert done.keys() >= COMMANDS | {"Ctrl-C", "kills", "damaged files", "repairs"}


def test_the_machine_notices_an_edition_that_is_not_kept(monkeypatch):
    monkeypatch.setattr(Stage, "keep_edition", lambda _stage, edition: edition)
    with pytest.raises(AssertionError, match="lost rows"):
        live(lives=8, steps=16, seed=1)
