import polars as pl

from benchmarks.levels import chance_easier


def test_the_chance_counts_the_pairs_of_clear_deals_and_a_tie_as_half():
    levels = ["easy", "easy", "medium", "medium", "medium", "hard", None]
    deals = pl.DataFrame({"clear_in": levels, "judges": [0.5, 0.2, 0.1, 0.2, 0.3, 0.9, 0.0]})
    assert deals.select(chance_easier("easy", "medium")).item() == 4.5 / 6
