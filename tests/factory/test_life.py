"""Each machine says what it checks. benchmarks/factory_life.py runs them at length."""

import pytest

from pipeline._store.writer import Writer
from tests.factory.copied_life import CopiedLife
from tests.factory.life import FolderLife
from tests.factory.scratch_folder import EXPORT, live
from tests.factory.stores import NIGHT, REGENERATE


def test_no_published_deal_number_or_date_is_lost(graded):
    counts = live(FolderLife, lives=3, steps=4, seed=1)
    assert min(counts["checks"], counts["kills"] + counts["Ctrl-C"], counts["damaged files"]) > 0


def test_no_copy_costs_a_published_deal_or_a_withdrawal(graded):
    counts = live(CopiedLife, lives=4, steps=4, seed=1)
    assert min(counts["copies taken"], counts["copies refused"]) > 0


@pytest.fixture
def machine(graded, monkeypatch):
    """One that is driven by hand, to show that its checks can fail."""
    for module in ("hypothesis", "tests.factory.life", "tests.factory.copied_life"):
        monkeypatch.setattr(f"{module}.note", print)
    machines = []
    yield lambda kind: machines.append(kind()) or machines[0]
    machines[0].teardown()


def test_the_machine_notices_older_packs_that_are_taken(machine, monkeypatch):
    life = machine(CopiedLife)
    life.start("new", whole=False)
    monkeypatch.setattr("pipeline._store.log.Log.back_up", lambda _log: None)
    life.write("live", "withdraw any:2")
    with pytest.raises(AssertionError, match="was dropped"):
        life.copy("live", index=0, pattern="packs, in place of the old")


def test_the_machine_notices_an_edition_that_is_not_kept(machine, monkeypatch):
    life = machine(FolderLife)
    life.start("new")
    monkeypatch.setattr(Writer, "keep_edition", lambda *_: None)
    with pytest.raises(AssertionError, match="edition 1 was not kept"):
        life.write([REGENERATE])


def test_the_machine_notices_a_date_that_moves(machine, monkeypatch):
    life = machine(FolderLife)
    life.start("new")
    life.write([EXPORT])
    monkeypatch.setattr(
        "pipeline._store.folder.Folder.on_show", lambda folder, _deal: folder.days[0]
    )
    with pytest.raises(AssertionError, match="a date moved"):
        life.write([NIGHT])
