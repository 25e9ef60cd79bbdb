"""The drift test, held to known values and to its stated error rate."""

from math import comb

import numpy as np
import pytest

from pipeline._report.drift import DriftWatch, fisher_p_value
from pipeline._report.samples import Sample


def test_fisher_agrees_with_counting_the_shuffles():
    new_deals, old_deals = 7, 12
    for new in range(new_deals + 1):
        for old in range(old_deals + 1):
            hits = new + old
            ways = [comb(new_deals, k) * comb(old_deals, hits - k) for k in range(hits + 1)]
            expected = min(1, 2 * min(sum(ways[: new + 1]), sum(ways[new:])) / sum(ways))
            found = fisher_p_value(Sample.of_count(new, new_deals), Sample.of_count(old, old_deals))
            assert found == pytest.approx(expected)


@pytest.mark.parametrize("deals", [5, 300])
def test_chance_alone_is_seldom_called_drift(deals):
    random, watch = np.random.default_rng(4), DriftWatch()
    rates = {"rare": 0.003, "some": 0.25, "half": 0.5}
    nights = (
        {name: Sample.of_count(random.binomial(deals, rate), deals) for name, rate in rates.items()}
        for _ in range(500)
    )
    assert sum(bool(watch.drifted(night)) for night in nights) <= 2


def test_a_lasting_change_stays_flagged():
    watch = DriftWatch()
    flags = [watch.drifted({"easy": Sample.of_count(hits, 1000)}) for hits in [300] + [400] * 20]
    assert flags == [[]] + [["easy"]] * 20
