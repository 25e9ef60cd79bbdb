"""Picks the steps of a ramp: distinct deals whose difficulty rises as evenly as they allow."""

import polars as pl


def ramp(deals: pl.DataFrame, steps: int) -> pl.DataFrame:
    """`steps` of these won deals, from the easiest to the hardest. All of them, if too few."""
    rising = deals.sort("difficulty", maintain_order=True)
    if len(rising) <= steps:
        return rising
    scale = rising["difficulty"]
    marks = pl.linear_space(scale[0], scale[-1], steps, eager=True)
    above = scale.search_sorted(marks).cast(pl.Int64).clip(1, len(scale) - 1)
    nearest = above - (marks - scale[above - 1] <= scale[above] - marks).cast(pl.Int64)
    # Steps are distinct if the count of deals passed over never falls. Where two marks want one
    # deal, the mean of pushing up and pushing down moves each of them least.
    step = pl.int_range(steps, eager=True)
    spare = len(scale) - steps
    passed = (nearest - step).clip(0, spare)
    if steps > 1:
        passed = passed.scatter([0, steps - 1], [0, spare])
    return rising[(passed.cum_max() + passed.cum_min(reverse=True)) // 2 + step]
