"""The intervals, held to known values and to their stated error rates."""

import numpy as np
import pytest

from pipeline._messages import percent
from pipeline._report.labels import interval
from pipeline._report.samples import WHOLE, PairedSample, Sample, estimate_of

GAMES = 100
TRIALS = 400


def sample_of(scores):
    return Sample(len(scores), int(scores.sum()), int((scores**2).sum()))


def play(random, chances):
    return random.binomial(GAMES, chances) * (WHOLE // GAMES)


@pytest.mark.parametrize(
    ("hits", "deals", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (1, 29, 0.0061, 0.1718), (0, 20, 0, 0.1611), (29, 29, 0.883, 1)],
)
def test_one_game_a_deal_gives_wilsons_interval(hits, deals, low, high):
    estimate = estimate_of(hits, deals)
    assert (estimate["low"], estimate["high"]) == pytest.approx((low, high), abs=1e-4)


def test_games_that_only_repeat_their_deal_do_not_narrow_the_interval():
    all_or_none = play(np.random.default_rng(1), [1] * 81 + [0] * 182)
    assert sample_of(all_or_none).interval() == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_no_deals_give_no_estimate():
    assert Sample().estimate() is None


@pytest.mark.parametrize("deals", [3, 30, 1000])
@pytest.mark.parametrize(("wins", "losses"), [(0.4, 28), (0.5, 0.5), (4, 0.5)])
def test_interval_covers_the_true_rate_when_deals_differ(wins, losses, deals):
    random = np.random.default_rng(2)
    intervals = [
        sample_of(play(random, random.beta(wins, losses, deals))).interval() for _ in range(TRIALS)
    ]
    covered = np.mean([low <= wins / (wins + losses) <= high for low, high in intervals])
    assert covered >= 0.92
    if deals == 1000:
        assert covered <= 0.985


@pytest.mark.parametrize("games", [1, GAMES])
def test_gain_covers_the_true_gain_and_profits_from_the_pairing(games):
    random = np.random.default_rng(3)
    covered = 0
    for _ in range(TRIALS):
        chances = random.beta(0.3, 0.3, 200)
        first, second = (random.binomial(games, chances * k) * (WHOLE // games) for k in (0.8, 1))
        pair = PairedSample(sample_of(first), sample_of(second), int(first @ second))
        gain = pair.gain()
        covered += gain["low"] <= 0.1 <= gain["high"]
        low, high = pair.second.interval()
        assert gain["high"] - gain["low"] < 1.2 * (high - low)
    assert covered / TRIALS >= 0.92


def test_one_deal_won_under_both_rules_leaves_the_gain_open():
    gain = PairedSample().plus(WHOLE, WHOLE).gain()
    assert gain["low"] < -0.5 < gain["value"] == 0 < 0.5 < gain["high"]


def test_only_all_and_none_read_as_100_and_0_percent():
    shares = (0, 0.0001, 0.3333, 0.9999, 1)
    assert [percent(share) for share in shares] == ["0%", "<0.1%", "33.3%", ">99.9%", "100%"]


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [(0.99951, 1.0, "99.9–100"), (0.0, 0.0004, "0.0–0.1"), (0.3, 0.37, "30.0–37.0")],
)
def test_intervals_are_rounded_outward(low, high, text):
    assert interval({"low": low, "high": high}) == text
