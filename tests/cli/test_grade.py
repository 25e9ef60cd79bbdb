import pipeline
from tests.cli.running import crescent


def test_grade_agrees_with_the_store(grades, built):
    # The other deals of the store are aimed.
    for row, stored in zip(grades[3::4], pipeline.read_pack("any", built.data), strict=False):
        stored |= {"pack": None, "position": None}
        assert row == {column: stored[column] for column in row}


def test_any_limit_is_graded_without_a_calibration(hints_win):
    (row,) = crescent("grade", hints_win["board"], "--redeals", 7, "--json").rows
    assert row["redeals"] == 7
    assert row["difficulty"] < hints_win["difficulty"]


def test_grade_says_why(hints_win):
    headline, reason = crescent("grade", hints_win["board"]).out.splitlines()
    assert f": {hints_win['level']}" in headline
    assert f"difficulty {hints_win['difficulty']:.1f}" in headline
    assert "hint" in reason.lower()
