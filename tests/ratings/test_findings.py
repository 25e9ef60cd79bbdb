"""The fit, on simulated logs whose truth is known."""

import numpy as np
import polars as pl
import pytest
from scipy.special import expit, logit, ndtri

from pipeline._ratings.summary import CURVE_DIFFICULTIES, RatingSummary, suggested_wins
from tests.ratings.sites import AIMS, deals_at, levels, odds_of, played, rate

SKILLS = ndtri(np.linspace(0.005, 0.995, 100))


@pytest.fixture
def random():
    return np.random.default_rng(1)


def everyones_rate(hardness):
    return expit(SKILLS[:, None] - hardness).mean()


@pytest.mark.parametrize(("hard_scatter", "games_a_player"), [(0.5, 20), (1.1, 20), (1.1, 3)])
def test_ratings_beat_difficulty_and_their_intervals_hold_in_each_level(
    random, hard_scatter, games_a_player
):
    deals = levels(random, 700)
    odds = odds_of(deals)
    true_odds = odds + random.normal(0, np.where(deals["group"] == "hard", hard_scatter, 0.5))
    log = played(deals, 0.8 * true_odds - 1, 40 * len(deals), random, games_a_player)
    table, summary = rate(log, deals)
    table = table.join(deals.select("id", truth=100 * expit(true_odds)), on="id").sort("id")
    holds = table.group_by("pack").agg(pl.col("truth").is_between("low", "high").mean())
    assert holds["truth"].is_between(0.92, 0.98).all(), holds
    errors = logit(table["rating"].to_numpy() / 100) - true_odds
    assert errors.std() < 0.8 * (odds - true_odds).std()
    assert summary.agreement == pytest.approx(np.corrcoef(odds, true_odds)[0, 1], abs=0.02)


@pytest.mark.parametrize("names", [("easy",), ("hard",), tuple(AIMS)], ids=str)
def test_an_unrelated_log_shows_no_agreement(random, names):
    claims = 0
    for ambition in (0, 0.7) * 8:
        deals = levels(random, 30, names)
        log = played(deals, random.normal(size=len(deals)), 1200, random, 8, ambition)
        summary = rate(log, deals)[1]
        assert (summary.agreement is None) == (summary.agreement_interval[0] <= 0)
        claims += summary.agreement is not None
    assert claims <= 2


def test_a_modest_agreement_within_one_level_is_found(random):
    deals = levels(random, 300, ("medium",))
    hardness = odds_of(deals) + random.normal(0, 0.6, len(deals))
    low, high = rate(played(deals, hardness, 9000, random), deals)[1].agreement_interval
    assert 0.2 < low < np.corrcoef(odds_of(deals), hardness)[0, 1] < high < 0.8


def test_levels_and_curves_speak_of_all_players_though_the_strong_choose_hard(random):
    deals = levels(random, 300)
    scatter = random.normal(0, 0.5, len(deals))
    hardness = 0.7 * odds_of(deals) - deals["hint_won"].to_numpy() + scatter
    summary = rate(played(deals, hardness, 20_000, random, 10), deals)[1]
    for level, wins in summary.levels.items():
        truth = everyones_rate(hardness[deals["group"] == level])
        assert wins.everyone.rate == pytest.approx(truth, abs=0.025)
        assert wins.everyone.low < wins.everyone.rate < wins.everyone.high
    easy, medium, hard = summary.levels.values()
    assert hard.wins / hard.games > 1.4 * hard.everyone.rate
    assert (easy.same_as_easier, medium.same_as_easier, suggested_wins(summary)) == (
        None,
        False,
        {},
    )
    for level, hints_win in (("easy", 1), ("hard", 0)):
        chance = summary.curves[level][CURVE_DIFFICULTIES.index(60)]
        assert chance.low < everyones_rate(0.7 * logit(0.6) - hints_win + scatter) < chance.high


@pytest.mark.parametrize(("games", "is_same"), [(10_000, True), (100, None)])
def test_a_medium_that_feels_like_easy_is_noticed_if_the_log_can_tell(random, games, is_same):
    deals = levels(random, 100)
    hardness = np.repeat([-1.5, -1.3, 3], 100) + random.normal(0, 0.4, 300)
    summary = rate(played(deals, hardness, games, random), deals)[1]
    assert summary.levels["medium"].same_as_easier is is_same
    if is_same:
        assert 35 < suggested_wins(summary)["medium"] < 50


def test_other_deals_of_its_difficulty_do_not_move_a_levels_rate(random):
    groups = np.repeat(["easy", "hard", "expert"], [100, 1000, 100])
    deals = deals_at(np.select([groups == "easy", groups == "hard"], [30, 98], 98.5), list(groups))
    chance = np.select([groups == "easy", groups == "hard"], [0.9, 0.15], 0.5)
    deal = np.concatenate(
        [random.choice(np.flatnonzero(groups == g), 2500) for g in sorted(set(groups))]
    )
    won = random.random(7500) < chance[deal]
    log = pl.DataFrame({"player": np.arange(7500) % 2500, "deal": deals["id"][deal], "won": won})
    found = rate(log, deals)[1].levels
    assert list(found) == ["easy", "hard", "expert"]
    for wins in found.values():
        assert wins.everyone.rate == pytest.approx(wins.wins / wins.games, abs=0.012)


def test_three_plays_move_a_rating_little_and_three_hundred_decide_it(random):
    deals = deals_at([*random.uniform(10, 95, 300), 30, 30])
    log = played(deals[:300], odds_of(deals[:300]) + random.normal(0, 0.5, 300), 9000, random)
    regulars = log.unique("player", maintain_order=True).with_columns(won=False)
    lost = [
        regulars.head(n).with_columns(deal=pl.lit(deals["id"][at]))
        for n, at in ((3, 300), (300, 301))
    ]
    table, _ = rate(pl.concat([log, *lost]), deals)
    few, many = table.filter(difficulty=30).sort("plays").iter_rows(named=True)
    assert 30 < few["rating"] < 50
    assert many["low"] > 85
    assert many["win_chance"] < 0.1 < 0.5 < few["win_chance"]
    assert table["id"][0] == many["id"]
    assert (table["rating"] - table["difficulty"]).abs().is_sorted(descending=True)


@pytest.mark.parametrize("won", [0, 1])
def test_a_single_game_leaves_the_difficulty_as_it_is_and_claims_nothing(won):
    deals = deals_at([85])
    table, summary = rate(f"player,deal,won\nx,{deals['id'][0]},{won}", deals)
    assert table["rating"][0] == pytest.approx(85, abs=1.5)
    assert (summary.agreement, summary.agreement_interval) == (None, (-1, 1))


@pytest.mark.parametrize("won", [True, False])
def test_a_log_of_one_result_and_deals_without_a_difficulty_are_rated(won):
    deals = deals_at([20, 60, np.nan])
    player, deal = np.divmod(np.arange(3000), 3)
    log = pl.DataFrame({"player": player, "deal": deals["id"][deal], "won": won})
    table, summary = rate(log, deals)
    assert table["rating"].is_between(table["low"], table["high"]).all()
    assert table["low"].min() >= 0 and table["high"].max() <= 100
    assert summary.agreement is None


def test_deals_of_an_older_scale_are_rated_apart(random):
    new, old = levels(random, 50), deals_at(random.uniform(1, 99, 100), version=2)
    logs = [played(new, odds_of(new), 3000, random), played(old, odds_of(old) / 3, 3000, random)]
    table, summary = rate(pl.concat(logs), pl.concat([old, new]))
    (new_table, of_new), (old_table, of_old) = rate(logs[0], new), rate(logs[1], old)
    assert table.equals(pl.concat([new_table, old_table]))
    assert (summary.levels, summary.agreement) == (of_new.levels, of_new.agreement)
    assert summary.games_on_scale == of_new.games
    assert (summary.grader_version, of_old.grader_version) == (3, 2)


def test_the_summary_of_an_earlier_release_opens_without_its_assumed_agreement():
    notes = {"games": 90, "players": 9, "deals": 20, "repeats": 7, "unknown_games": 3}
    summary = RatingSummary.model_validate(notes | {"grader_version": 2, "agreement": 0.81})
    assert (summary.logged_games, summary.agreement, summary.levels) == (100, None, {})
