"""The fit, on simulated logs whose truth is known."""

import numpy as np
import polars as pl
import pytest
from scipy.special import expit, logit, ndtr

from pipeline._ratings.first_games import first_games
from pipeline._ratings.rater import Stock, rate_deals
from tests.support.simulated_logs import Choices, choose_deals, play_by_odds

SCALES = {2: lambda z: 100 * ndtr(z), 1: lambda z: 50 + 25 * np.tanh(2 * z) + 5 * z}


def rate(difficulty, player, deal, won, grader=2):
    ids = pl.Series([str(number) for number in range(len(difficulty))])
    log = pl.DataFrame({"player": player, "deal": ids.gather(deal), "won": won}).with_columns(
        attempt=0, redeals=4, day_first=0.0, month_first=0.0
    )
    deals = pl.DataFrame({"id": ids, "difficulty": pl.Series(difficulty, nan_to_null=True)})
    ratings = rate_deals(first_games([log], ids, 4), Stock(deals, 4, grader))
    return ratings.table.sort(pl.col("id").cast(int)), ratings.summary


def simulate(deals=800, games_a_deal=30, games_a_player=20, agreement=0.8, grader=2):
    random = np.random.default_rng(1)
    scores = random.normal(size=deals)
    true_scores = agreement * scores + np.sqrt(1 - agreement**2) * random.normal(size=deals)
    difficulty = SCALES[grader](scores)
    choices = choose_deals(difficulty, deals * games_a_deal, games_a_player, random)
    won = play_by_odds(choices, 1.5 + 0.9 * true_scores, random)
    return (difficulty, choices.player, choices.deal, won), SCALES[grader](true_scores)


@pytest.mark.parametrize(
    "world",
    [{}, {"games_a_player": 2}, {"agreement": 0.5, "grader": 1}, {"agreement": 0.0}],
    ids=str,
)
def test_ratings_beat_difficulty_and_win_rate_and_intervals_hold_the_truth(world):
    log, truth = simulate(**world)
    table, summary = rate(*log, grader=world.get("grader", 2))

    def correlation(values):
        return np.corrcoef(values, truth)[0, 1]

    rivals = [correlation(log[0]), -correlation(table["wins"] / table["plays"])]
    assert correlation(table["rating"]) > max(rivals) + 0.05
    assert (
        0.92
        < np.mean((table["low"].to_numpy() <= truth) & (truth <= table["high"].to_numpy()))
        < 0.98
    )
    assert summary.agreement == pytest.approx(world.get("agreement", 0.8), abs=0.08)


@pytest.mark.parametrize("aims", [(30, 77, 98), (30, 77), (77, 90, 98)], ids=str)
@pytest.mark.parametrize("ease", [0, 2])
def test_under_grader_3_a_rating_is_the_difficulty_of_deals_that_are_as_hard(aims, ease):
    random = np.random.default_rng(1)
    odds = logit(np.repeat(aims, 250) / 100) + random.normal(0, 0.3, 250 * len(aims))
    true_odds = odds + random.normal(0, 0.6, len(odds))
    difficulty, truth = 100 * expit(odds), 100 * expit(true_odds)
    choices = choose_deals(difficulty, 60 * len(odds), 30, random)
    won = play_by_odds(choices, 0.8 * true_odds - ease, random)
    table, _ = rate(difficulty, choices.player, choices.deal, won, grader=3)
    rating, low, high = table.select("rating", "low", "high").to_numpy().T
    errors = logit(rating / 100) - true_odds
    assert errors.std() < 0.8 * (odds - true_odds).std()
    assert np.abs(errors.reshape(len(aims), -1).mean(axis=1)).max() < 0.12
    assert 0.92 < np.mean((low <= truth) & (truth <= high)) < 0.98


def test_the_fit_settles_on_a_long_log_of_players_with_few_games_each():
    random = np.random.default_rng(1)
    scores, skills = random.normal(size=4_000), random.normal(size=48_000)
    player = random.integers(0, len(skills), 120_000)
    wanted = ndtr(0.7 * (skills[player] + random.normal(size=len(player))))
    choices = Choices(player, skills[player], np.argsort(scores)[(wanted * 3_999).astype(int)])
    won = play_by_odds(choices, 2 + 0.7 * scores + random.normal(0, 0.5, 4_000), random)
    _, summary = rate(100 * ndtr(scores), player, choices.deal, won)
    assert summary.agreement == pytest.approx(0.7 / np.hypot(0.7, 0.5), abs=0.03)


def test_three_plays_move_a_rating_little_and_three_hundred_decide_it():
    (difficulty, player, deal, won), _ = simulate(deals=300)
    regulars = np.unique(player)[:300]
    table, _ = rate(
        np.r_[difficulty, 10, 10],
        np.r_[player, regulars[:3], regulars],
        np.r_[deal, [300] * 3, [301] * 300],
        np.r_[won, [False] * 303],
    )
    few, many = table.tail(2).iter_rows(named=True)
    assert 10 < few["rating"] < 25
    assert many["low"] > 90
    assert many["win_chance"] < 0.05 < 0.2 < few["win_chance"]


@pytest.mark.parametrize("grader", [1, 2, 3])
@pytest.mark.parametrize("won", [True, False])
def test_a_single_game_leaves_the_difficulty_nearly_as_it_is(grader, won):
    table, _ = rate(np.linspace(5, 95, 19), [0], [16], [won], grader)
    row = table.row(0, named=True)
    assert row["rating"] == pytest.approx(85, abs=1.5)
    assert (row["rating"] < 85) == won
    assert row["low"] < 70 and row["high"] > 90


@pytest.mark.parametrize("grader", [1, 2, 3])
@pytest.mark.parametrize("won", [True, False])
def test_a_log_of_one_result_and_deals_without_a_difficulty_are_rated(grader, won):
    player, deal = np.divmod(np.arange(3000), 3)
    table, _ = rate(np.array([20, 60, np.nan]), player, deal, [won] * 3000, grader)
    assert table["rating"].is_sorted()
    assert table["rating"].is_between(table["low"], table["high"]).all()
    assert table["low"].min() >= 0 and table["high"].max() <= 100
