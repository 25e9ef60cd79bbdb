import json
import random

import pytest

import pipeline
from crescent_core import InputError, Position, deal
from crescent_core.hints import HintGame, play_hints
from crescent_core.players import play_games
from crescent_core.twins import random_twin
from pipeline import CheckError
from pipeline._grading.calibration import calibration_path, load_grader
from pipeline._grading.crowd_grader import (
    WIDEST_BANDS,
    difficulty_at,
    fit_bands,
    fit_scale,
    points_at,
)
from pipeline._grading.measurements import Trial

GRADER = load_grader(4, version=2)
STARTS = [Position.start(deal(65, number)) for number in range(1, 25)]


@pytest.fixture(scope="module")
def rows():
    return [GRADER.grade(GRADER.measure(start)) for start in STARTS]


def made_up(difficulty, hint_won, trial_wins):
    """A won deal that wins either none or all of its trial's games."""
    points = points_at(difficulty, GRADER.scale)
    band = min(WIDEST_BANDS, key=lambda band: abs(band.low + band.high - 2 * difficulty))
    row = {"verdict": "won", "hint_won": hint_won, "crowd_games": 10**6, "crowd_wins": 10**6}
    for trial in ("detour", "twin"):
        row |= {f"{trial}_games": band.games, f"{trial}_wins": band.games * trial_wins}
    return GRADER.grade(row | {"crowd_cards_left": round((500 - points) * 10**6)})


def never_wins(_start, _after):
    return HintGame(False, "", 96)


def test_a_row_has_every_column_and_lacks_no_game(rows):
    names = GRADER.columns.keys() - {"pack", "position"}
    for row in rows:
        assert row.keys() == names - {"source", "number", "name"}
        assert not GRADER.lacks_games(row)
    assert {row["clear"] for row in rows} == {True, False}


def test_twins_have_the_same_difficulty(rows):
    for start, row in zip(STARTS[:6], rows, strict=False):
        twin = pipeline.grade(random_twin(start, 5).board, grader=2)
        assert twin["id"] != row["id"]
        for column in ("puzzle", "difficulty", "crowd_games", "crowd_wins"):
            assert twin[column] == row[column]


def test_another_hint_changes_levels_and_never_difficulty(rows):
    at = next(at for at, row in enumerate(rows) if row["level"] == "easy")
    known = rows[at] | {"hint_won": None}
    assert GRADER.lacks_games(known)
    for row in (GRADER.measure(STARTS[at], hint=never_wins, known=each) for each in (None, known)):
        graded = GRADER.grade(row)
        assert (graded["level"], graded["detour_games"]) == ("medium", 0)
        assert graded["difficulty"] == rows[at]["difficulty"]


def test_a_row_of_grader_1_keeps_its_games_and_gets_the_grade_of_a_new_one(rows):
    old = pipeline.grade(STARTS[0].board, grader=1)
    assert "clear" not in old
    assert GRADER.lacks_games(old)
    new = GRADER.grade(GRADER.measure(STARTS[0], known=old))
    assert new["noisy_games"] == old["noisy_games"] > rows[0]["noisy_games"]
    for column in ("level", "difficulty", "clear", "puzzle"):
        assert new[column] == rows[0][column]


def test_games_are_spent_where_they_decide_something(rows):
    by_games = {row["crowd_games"]: row for row in rows}
    assert by_games.keys() >= {500, 1000}
    assert not any(row["clear"] for row in rows if row["crowd_games"] == 500)


def test_no_players_win_is_shorter_than_the_stored_solution(rows):
    for start, row in zip(STARTS, rows, strict=True):
        assert start.after(row["solution"]).won
        hinted = play_hints(start)
        wins = [
            play_games(start, p, row[f"{p}_games"]).solution for p in ("random", "noisy", "undo")
        ]
        for moves in filter(None, [*wins, hinted.won and hinted.moves]):
            assert row["solution_moves"] <= len(moves.split())


@pytest.mark.parametrize(
    ("difficulty", "hint_won", "trial_wins", "level", "clear", "words"),
    [
        (5, True, True, "easy", True, "clearly Easy"),
        (5, True, False, "easy", False, "must win at least"),
        (5, False, True, "medium", False, "outside the band"),
        (38, True, True, "easy", False, "outside the band"),
        (47, True, True, "medium", False, "outside the band"),
        (58, True, True, "medium", True, "clearly Medium"),
        (58, False, True, "medium", True, "clearly Medium"),
        (58, False, False, "medium", False, "must win at least"),
        (72, False, False, "hard", False, "outside the band"),
        (90, False, False, "hard", True, "clearly Hard"),
        (90, False, True, "hard", False, "must win at most"),
        (90, True, False, "medium", False, "outside the band"),
    ],
)
def test_a_clear_deal_lies_in_its_band_and_passes_its_trial(
    difficulty, hint_won, trial_wins, level, clear, words
):
    row = made_up(difficulty, hint_won, trial_wins)
    assert (row["level"], row["difficulty"], row["clear"]) == (level, difficulty, clear)
    assert words in GRADER.explain(row)


def test_a_deal_that_is_not_won_is_not_clear():
    row = GRADER.grade(made_up(90, False, False) | {"verdict": "unknown"})
    assert (row["level"], row["difficulty"], row["clear"]) == (None, None, False)


@pytest.mark.parametrize(
    ("wins", "played", "won", "passed"),
    [
        (range(7, 11), 6, 6, None),
        (range(7, 11), 7, 7, True),
        (range(7, 11), 3, 0, None),
        (range(7, 11), 4, 0, False),
        (range(3), 7, 0, None),
        (range(3), 8, 0, True),
        (range(3), 3, 3, False),
        (range(3), 11, 0, None),
    ],
)
def test_a_trial_ends_as_soon_as_its_result_is_certain(wins, played, won, passed):
    assert Trial("twin", 10, wins).passed({"twin_games": played, "twin_wins": won}) is passed


def test_difficulty_is_a_percentile_of_another_sample_too():
    dice = random.Random(1)
    first, second = ([dice.lognormvariate(3, 0.8) - 30 for _ in range(20_000)] for _ in range(2))
    scale = fit_scale(first)
    difficulties = [difficulty_at(points, scale) for points in second]
    for percentile, margin in ((10, 1), (50, 1.5), (99, 0.3)):
        below = sum(difficulty < percentile for difficulty in difficulties) / 200
        assert below == pytest.approx(percentile, abs=margin)
    assert (difficulty_at(500, scale), difficulty_at(-96, scale)) == (0, 100)


def made_up_sample(seed, hint_rate, count=12_000):
    dice = random.Random(seed)
    for _ in range(count):
        difficulty, luck = dice.uniform(0, 100), dice.random()
        slope = min(hint_rate, 1 - hint_rate) * (50 - difficulty) / 100
        band = min(WIDEST_BANDS, key=lambda band: abs(band.low + band.high - 2 * difficulty))
        row = {"difficulty": difficulty, "hint_won": dice.random() < hint_rate + slope}
        yield row | {
            f"{band.trial}_games": band.games,
            f"{band.trial}_wins": round(luck * band.games),
        }


@pytest.mark.parametrize("hint_rate", [0.2, 0.5, 0.75])
def test_fitted_bands_keep_mediums_rate_on_another_sample(hint_rate):
    bands = fit_bands(list(made_up_sample(1, hint_rate)), 4)
    clear = {"easy": [], "medium": [], "hard": []}
    for row in made_up_sample(2, hint_rate, 40_000):
        for band in bands:
            if band.admits(row["hint_won"], row["difficulty"]):
                clear[band.level] += [row["hint_won"]] * band.trial_at(row["difficulty"]).passed(
                    row
                )
    assert 0.30 < sum(clear["medium"]) / len(clear["medium"]) < 0.37
    assert min(map(len, clear.values())) > 0.02 * 40_000


@pytest.mark.parametrize(("hint_rate", "words"), [(0.02, "too weak"), (0.98, "too strong")])
def test_a_hint_that_cannot_give_three_levels_is_told_so(hint_rate, words):
    with pytest.raises(CheckError, match=words):
        fit_bands(list(made_up_sample(1, hint_rate, 2000)), 4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda stored: stored["scale"].reverse(), "scale: .*must fall"),
        (lambda stored: stored["scale"].pop(), "scale: "),
        (lambda stored: stored["clear_bands"].pop(), "there must be 4 bands"),
        (lambda stored: stored["clear_bands"][0].update(high=50), "easy must lie within"),
        (lambda stored: stored["clear_bands"][3].update(bar="9"), "clear_bands.3.bar"),
    ],
)
def test_a_wrong_calibration_is_refused_by_name(tmp_path, change, message):
    stored = json.loads(GRADER.model_dump_json())
    change(stored)
    path = calibration_path(4, tmp_path, 2)
    path.parent.mkdir()
    path.write_text(json.dumps(stored))
    with pytest.raises(InputError, match=f"{path.name}.*{message}"):
        load_grader(4, tmp_path)


def test_a_folder_with_only_a_grader_1_calibration_keeps_grader_1(tmp_path):
    path = calibration_path(4, tmp_path, 1)
    path.parent.mkdir()
    path.write_text(load_grader(4, version=1).model_dump_json())
    versions = [
        load_grader(*how).version for how in [(4, tmp_path), (4, tmp_path, 2), (3, tmp_path)]
    ]
    assert versions == [1, 2, 3]


@pytest.mark.parametrize("grader", [0, 99, "2", True])
def test_an_unknown_grader_is_refused(grader):
    with pytest.raises(InputError, match="there is no grader"):
        pipeline.grade(deal(1), grader=grader)
