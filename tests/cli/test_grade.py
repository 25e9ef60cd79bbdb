from pipeline._store.store import Store
from tests.cli.running import crescent


def test_grade_agrees_with_the_store(graded, built):
    store = Store(built.data)
    for row in graded[3::4]:  # The other deals of the store are aimed.
        stored = store.find(row["id"]) | {"pack": None, "position": None}
        assert row == {column: stored[column] for column in row}
    assert {"level", "difficulty", "solution", "hint_won", "random_wins"} <= graded[0].keys()


def test_grade_says_why(hints_win):
    headline, reason = crescent("grade", hints_win["board"]).out.splitlines()
    assert f": {hints_win['level']}" in headline
    assert f"difficulty {hints_win['difficulty']:.1f}" in headline
    assert "hint" in reason.lower()
