"""What the report says of a site's own players, and what it does not."""

import pytest

from pipeline._grading.levels import LEVELS
from pipeline._ratings.summary import CURVE_DIFFICULTIES
from pipeline._store.changes import Change, Withdrawal
from pipeline._store.folder import open_folder
from tests.report.synthetic import (
    bands,
    build,
    ids_in,
    keep_ratings,
    levels,
    night,
    report_on,
    row,
    write_folder,
)


def wins(rate, same=None):
    everyone = {"rate": rate, "low": rate - 0.02, "high": rate + 0.02}
    return {"games": 300, "wins": 150, "everyone": everyone, "same_as_easier": same}


def curve(first, last):
    """Medium's rate falls evenly between these, from the lowest difficulty to the highest."""
    rates = [first + (last - first) * difficulty / 100 for difficulty in CURVE_DIFFICULTIES]
    return {"medium": [wins(rate)["everyone"] for rate in rates]}


@pytest.fixture
def rated(data):
    """Simulated players tell this folder's levels apart. Gives the report under a log's notes."""
    ratings = {ids_in(write_folder(data, build(levels(20))), "easy")[0]: 30}
    return lambda **notes: report_on(keep_ratings(data, ratings, **notes))


def test_levels_that_feel_the_same_lead_the_page_with_the_command_that_mends_them(rated):
    played = {"easy": wins(0.8), "medium": wins(0.76, True), "hard": wins(0.1, False)}
    _, page = rated(levels=played, curves=curve(0.9, 0.1))
    first = page.partition("Your players")[0]
    assert "Not quite: two levels feel the same to your players." in first
    assert "Medium 76.0%" in first
    assert "Easy and Medium feel the same" in first
    assert "Hard is clearly harder than Medium." in first
    assert "crescent calibrate --win medium=45" in first


@pytest.mark.parametrize(
    ("rates", "ends", "advice"),
    [
        ((0.9, 0.87), (0.95, 0.65), "--win medium=68"),
        ((0.7, 0.61, 0.52), (0.8, 0.5), "no band of Medium"),
        ((0.5, 0.5, 0.5), (0.5, 0.5), "no band of Medium"),
    ],
)
def test_only_a_rate_within_reach_that_sets_them_apart_is_advised(rated, rates, ends, advice):
    played = {
        level: wins(rate, level != "easy") for level, rate in zip(LEVELS, rates, strict=False)
    }
    assert advice in rated(levels=played, curves=curve(*ends))[1]


def test_levels_in_the_wrong_order_are_not_said_to_feel_the_same(rated):
    _, page = rated(levels={"easy": wins(0.5), "medium": wins(0.8, True), "expert": wins(0.05)})
    assert "No: your players find a level easier than the one before." in page
    assert "Medium is won more often than Easy." in page
    assert "Expert 5.0%" in page and "Easy and Medium feel the same" not in page


def test_the_levels_of_an_earlier_edition_are_no_evidence(rated, crescent, data):
    played = {"easy": wins(0.8), "medium": wins(0.76, True), "hard": wins(0.1, False)}
    rated(levels=played, curves=curve(0.9, 0.1))
    crescent("build --regenerate --deals 4")
    summary, page = report_on(open_folder(data))
    assert (summary["answer"]["witness"], summary["people"]["levels"]) == ("simulated", {})
    assert "--win" not in page


def test_a_small_log_claims_nothing(rated):
    summary, page = rated(levels={"easy": wins(0.8)}, agreement=0.5, agreement_interval=(-0.2, 0.8))
    assert "too few games to tell whether Medium is harder than Easy" in page
    assert summary["people"]["agreement"] is None
    assert summary["people"]["agreement_interval"] == (-0.2, 0.8)
    assert "does not show that difficulty predicts" in page
    assert "calibrate" not in page


def test_an_agreement_is_told_with_its_interval(rated):
    played = {"easy": wins(0.8), "medium": wins(0.4, False), "hard": wins(0.1, False)}
    summary, page = rated(levels=played, agreement=0.7, agreement_interval=(0.6, 0.8))
    assert summary["people"]["agreement"] == 0.7
    assert "Yes: your players find each level harder" in page
    assert "is 0.70. The 95% interval of the correlation is 0.60 to 0.80." in page


def test_an_earlier_releases_ratings_leave_the_answer_to_the_simulated_players(rated):
    summary, page = rated(agreement=0.62)
    assert (summary["people"]["agreement"], summary["answer"]["witness"]) == (None, "simulated")
    assert "0.62" not in page


def test_no_band_is_advised_from_games_on_an_earlier_scale(rated):
    _, page = rated(
        levels={"easy": wins(0.8), "medium": wins(0.76, True)},
        grader_version=2,
        curves=curve(0.9, 0.1),
    )
    assert "calibrate" not in page


def test_a_deal_is_misplaced_by_the_bands_that_it_was_published_under(data):
    moved = bands(easy=(0, 30), medium=(40, 60))
    folder = write_folder(data, build([row("easy")] * 4), moved, night(1, [row("easy")]))
    near, far, gone, in_the_gap, later = ids_in(folder, "easy")
    write_folder(data, Change(withdrawn=[Withdrawal(id=gone)]))
    ratings = {near: 76, far: 90, gone: 90, in_the_gap: 60, later: 60}
    summary, page = report_on(keep_ratings(data, ratings))
    assert [deal["id"] for deal in summary["people"]["misplaced"]] == [*sorted([far, later]), near]
    assert f"Easy, position 1{near}" in page
