"""From wanted win rates to bands, for players who win exactly as often as the crowd."""

import re

import pytest

from crescent_core.errors import InputError
from pipeline._ratings.bands import bands_for
from pipeline._ratings.summary import CURVE_DIFFICULTIES, Chance, RatingSummary

BANDS = {"easy": (0, 50), "medium": (70, 84), "hard": (96.5, 100), "expert": (99.3, 100)}


def fills(level, band):
    """Hints lose too few of the easiest deals, and a sliver of Medium holds too few."""
    is_sliver = level == "medium" and band[1] - band[0] <= 2
    return level == "easy" or (sum(band) / 2 > 34.5 and not is_sliver)


def choose(games=10_000, doubt=0.02, **wins):
    rates = [1 - difficulty / 100 for difficulty in CURVE_DIFFICULTIES]
    curve = [Chance(rate=rate, low=rate - doubt, high=rate + doubt) for rate in rates]
    counts = {"games": games, "players": 1, "deals": 1, "repeats": 0, "unknown_games": 0}
    summary = RatingSummary(**counts, grader_version=3, games_on_scale=games, curves={"any": curve})
    return bands_for(wins, BANDS, summary, fills)


@pytest.mark.parametrize(
    ("wins", "changed"),
    [
        ({"medium": 30}, {"medium": (61.6, 78.4)}),
        ({"medium": 45}, {"medium": (50, 60)}),
        ({"medium": 50}, {"easy": (0, 45), "medium": (45, 55)}),
        ({"hard": 15}, {"medium": (70, 82.5), "hard": (82.5, 87.5)}),
        ({"easy": 25, "medium": 10}, {"easy": (67.6, 82.4), "medium": (86.4, 93.6)}),
        ({"expert": 2}, {"expert": (97.2, 98.8)}),
    ],
    ids=str,
)
def test_a_band_lies_around_its_aim_and_narrows_a_neighbour_only_if_it_must(wins, changed):
    bands = choose(**wins)
    assert bands.keys() == BANDS.keys()
    for level, band in (BANDS | changed).items():
        assert bands[level] == pytest.approx(band, abs=0.11)


@pytest.mark.parametrize(
    ("wins", "nearest"),
    [
        ({"medium": 90}, {"medium": 65}),
        ({"medium": 100}, {"medium": 65}),
        ({"hard": 0}, {"hard": 1}),
        ({"hard": 50}, {"hard": 24}),
        ({"medium": 60, "easy": 50}, {"easy": 50, "medium": 40}),
    ],
    ids=str,
)
def test_an_impossible_request_is_refused_with_the_nearest_that_works(wins, nearest):
    with pytest.raises(InputError, match="The nearest that can is") as refusal:
        choose(**wins)
    offer = str(refusal.value).partition("nearest")[2]
    assert {level: int(rate) for level, rate in re.findall(r"(\w+)=(\d+)", offer)} == nearest
    assert choose(**nearest) != BANDS


@pytest.mark.parametrize(
    ("games", "doubt", "needed"),
    [(1500, 0.08, "10,000"), (4000, 0.055, "6,000"), (40, 0.02, "10,000")],
)
def test_a_small_log_is_refused_with_the_games_that_it_takes(games, doubt, needed):
    with pytest.raises(InputError, match=f"too few.*about {needed},"):
        choose(games, doubt, medium=50)
