import pytest

from pipeline._report.labels import interval


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [(0.99951, 1.0, "99.9–100"), (0.0, 0.0004, "0.0–0.1"), (0.3, 0.37, "30.0–37.0")],
)
def test_intervals_are_rounded_outward(low, high, text):
    assert interval({"low": low, "high": high}) == text
