"""One writer at a time, and readers that get one whole state whatever is published meanwhile."""

import threading

import pytest

import pipeline
from pipeline._store import lock
from pipeline._store.layout import Layout
from pipeline._store.writer import holding
from tests.factory.steps import before_each_step
from tests.factory.stores import NEXT_NIGHT, REGENERATE, clone_of, file_bytes, seen
from tests.support.stored_rows import pack_rows

pytestmark = pytest.mark.usefixtures("live")


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(lock, "_PATIENCE", 0)


def test_a_second_writer_is_turned_away(crescent, data, tmp_path):
    before = file_bytes(data)
    with holding(data):
        for line in (
            NEXT_NIGHT,
            REGENERATE,
            "regrade",
            "withdraw hard:1",
            "collect more hard:1",
            "verify --repair",
            f"export --format csv --order position --renumber --out {tmp_path / 'deals.csv'}",
        ):
            assert "another run is writing" in crescent(line, status=2).err
    assert file_bytes(data) == before
    assert not (tmp_path / "deals.csv").exists()


def test_an_export_at_any_step_of_a_change_is_whole_and_verify_finds_no_fault(
    crescent, data, tmp_path
):
    def export():
        (out := tmp_path / "deals.jsonl").unlink(missing_ok=True)
        pipeline.export(data, out, format="jsonl")
        assert pipeline.verify(data, jobs=1)["ok"]
        return out.read_bytes()

    before, exports = export(), set()
    with before_each_step(lambda: exports.add(export())):
        crescent(NEXT_NIGHT)
    assert exports == {before, export()}


def test_rows_asked_for_in_python_stay_those_of_their_moment(crescent, data):
    before, deals = pack_rows(data)["hard"], seen(data)
    rows, frame = pipeline.read_pack("hard", data), pipeline.scan(data)
    crescent(REGENERATE)
    assert list(rows) == before != pack_rows(data)["hard"]
    assert frame.collect().sort("id").to_dicts() == deals


def test_asking_for_the_lock_writes_nothing_and_turns_no_run_away(data, monkeypatch):
    monkeypatch.setattr(lock, "_PATIENCE", 1.0)
    clone, layout = clone_of(data), Layout(data)
    assert not lock.is_held(Layout(clone))
    assert [path.name for path in clone.iterdir()] == ["packs"]
    done = threading.Event()

    def keep_asking():
        while not done.wait(0.0001):
            lock.is_held(layout)

    (asker := threading.Thread(target=keep_asking)).start()
    try:
        for _ in range(20):
            with lock.locked(layout):
                assert lock.is_held(layout)
    finally:
        done.set()
        asker.join()
    assert not lock.is_held(layout)
