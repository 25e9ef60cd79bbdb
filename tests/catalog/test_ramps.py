import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline._catalog.search import ramp


def picked(difficulties, steps):
    deals = pl.DataFrame({"difficulty": difficulties}, {"difficulty": pl.Float64})
    return ramp(deals.with_row_index(), steps)


def test_steps_are_even_in_difficulty_and_not_in_rank():
    crowded = [40 + index / 100 for index in range(500)]
    steps = picked([*crowded, *range(100, -1, -5)], 11)["difficulty"]
    assert steps.to_list() == list(range(0, 101, 10))


def test_marks_in_a_hole_take_the_deals_on_both_sides_of_it():
    steps = picked([0, 1, 2, 3, 4, 96, 97, 98, 99, 100], 6)["difficulty"]
    assert steps.to_list() == [0, 3, 4, 96, 97, 100]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from([0, 0.5, 1, 50, 99, 100]), max_size=25), st.integers(1, 12))
def test_steps_are_distinct_and_rise_over_the_whole_range(difficulties, steps):
    chosen = picked(difficulties, steps)
    assert chosen["index"].n_unique() == len(chosen) == min(steps, len(difficulties))
    assert chosen["difficulty"].is_sorted()
    if len(chosen) > 1:
        assert chosen["difficulty"][[0, -1]].to_list() == [min(difficulties), max(difficulties)]
