"""tests/factory/life.py says what is checked, and runs it at length."""

import hypothesis
import pytest

from pipeline._store.publisher import Stage
from tests.factory.life import FolderLife, live


def test_no_published_row_is_lost():
    assert live(lives=6, steps=16, seed=1)["checks"] > 50


def test_the_machine_notices_an_edition_that_is_not_kept(monkeypatch, reported):
    monkeypatch.setattr(Stage, "keep_edition", lambda _stage, edition: edition)
    monkeypatch.setattr(hypothesis, "note", print)
    life = FolderLife()
    life.start(grader=1, spare=True)
    life.no_published_row_is_lost()
    with pytest.raises(AssertionError, match="edition 1 lost rows"):
        life.write(["build --regenerate --seed 56 --deals 4"], export=False)
    life.teardown()
