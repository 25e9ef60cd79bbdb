"""Each machine says what it checks. benchmarks/factory_life.py runs them at length."""

import hypothesis
import pytest

from pipeline._store import history
from pipeline._store.publisher import Stage
from tests.factory.copied_life import CopiedLife
from tests.factory.life import FolderLife
from tests.factory.scratch_folder import live


def test_no_published_row_is_lost():
    assert live(FolderLife, lives=3, steps=12, seed=1)["checks"] > 20


def test_no_copy_costs_a_published_deal_or_a_withdrawal():
    counts = live(CopiedLife, lives=3, steps=4, seed=1)
    assert min(counts["copies taken"], counts["copies refused"]) > 0


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("build --seed 55 --redeals 3 --nodes 10 --deals 16", "dropped"),
        ("withdraw any:1", "unasked"),
    ],
)
def test_the_machine_notices_an_older_copy_that_is_taken(monkeypatch, reported, line, complaint):
    monkeypatch.setattr(history, "judge", lambda *_: None)
    monkeypatch.setattr(hypothesis, "note", print)
    life = CopiedLife()
    life.start(grader=1, shards=False)
    life.write("live", "withdraw any:2")
    life.write("live", line)
    with pytest.raises(AssertionError, match=complaint):
        life.copy("live", index=0, pattern="packs")
    life.teardown()


def test_the_machine_notices_an_edition_that_is_not_kept(monkeypatch, reported):
    monkeypatch.setattr(Stage, "keep_edition", lambda _stage, edition: edition)
    monkeypatch.setattr(hypothesis, "note", print)
    life = FolderLife()
    life.start(grader=1, spare=True)
    life.no_published_row_is_lost()
    with pytest.raises(AssertionError, match="edition 1 lost rows"):
        life.write(["build --regenerate --seed 56 --deals 4"], export=False)
    life.teardown()
