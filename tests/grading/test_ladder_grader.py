import json
import random

import pytest

from crescent_core import InputError, deal
from crescent_core.hints import play_hints
from crescent_core.rules import Position
from pipeline import CheckError
from pipeline._grading.calibration import calibration_path, load_grader
from pipeline._grading.grader import Sample
from pipeline._grading.ladder_grader import LadderGrader, difficulty
from pipeline._grading.levels import PROMISES

CALIBRATION = load_grader(4, version=1).model_copy(update={"easy_below": 20.0, "hard_from": 60.0})


def calibrate(rows, redeals, seed):
    return LadderGrader.calibrated(Sample(redeals, seed, 1, lambda *_: rows), play_hints, None)


def measurements(hint_won, undo_wins, noisy_wins, verdict="won"):
    """Made-up measurements, with cards left in step with the noisy player's losses."""
    return {
        "verdict": verdict,
        "hint_won": hint_won,
        **{"undo_games": 100, "undo_wins": undo_wins},
        **{
            "noisy_games": 100,
            "noisy_wins": noisy_wins,
            "noisy_cards_left": 40 * (100 - noisy_wins),
        },
        **{"random_games": 100, "random_wins": 0, "random_cards_left": 80 * (100 - noisy_wins)},
    }


def made_up_sample(seed, count):
    dice = random.Random(seed)
    for _ in range(count):
        hint_won = dice.random() < 0.47
        undo_wins = 100 if hint_won else dice.choice([0, 90, 100])
        yield measurements(hint_won, undo_wins, dice.uniform(0, 100))


@pytest.mark.parametrize(
    ("hint_won", "score", "level"),
    [
        (True, 19.99, "easy"),
        (True, 20, "medium"),
        (True, 100, "medium"),
        (False, 0, "medium"),
        (False, 59.99, "medium"),
        (False, 60, "hard"),
    ],
)
def test_the_level_follows_from_the_hint_and_the_thresholds(hint_won, score, level, monkeypatch):
    monkeypatch.setattr("pipeline._grading.ladder_grader.difficulty", lambda _row: score)
    assert CALIBRATION.grade(measurements(hint_won, 0, 0))["level"] == level


def test_difficulty_runs_from_0_to_100():
    assert difficulty(measurements(True, 100, 100)) == 0
    assert difficulty(measurements(False, 0, 0)) == 100


@pytest.mark.parametrize(("verdict", "words"), [("unknown", "no win"), ("unwinnable", "proved")])
def test_only_won_deals_have_a_level(verdict, words):
    graded = CALIBRATION.grade(measurements(False, 0, 0, verdict))
    assert (graded["level"], graded["difficulty"]) == (None, None)
    assert words in CALIBRATION.explain(graded)


def test_the_reason_names_the_threshold_or_the_contradiction():
    graded = CALIBRATION.grade(measurements(False, 0, 0))
    assert "its difficulty, 100, is 60 or more" in CALIBRATION.explain(graded)
    assert "measurements say hard" in CALIBRATION.explain({**graded, "level": "easy"})


def test_calibrated_thresholds_hold_on_another_sample():
    calibration = calibrate(made_up_sample(1, 8000), 4, 1)
    graded = [calibration.grade(row) for row in made_up_sample(2, 8000)]
    medium = [row["hint_won"] for row in graded if row["level"] == "medium"]
    assert 0.30 < sum(medium) / len(medium) < 0.37
    assert 0.15 < sum(row["level"] == "hard" for row in graded) / len(graded) < 0.19


def test_calibration_gives_up_when_a_level_cannot_exist():
    with pytest.raises(CheckError, match="do not fill three levels"):
        calibrate([measurements(True, 100, wins) for wins in range(100)], 9, 1)


@pytest.mark.parametrize(
    ("level", "deals", "hint_wins", "holds"),
    [
        ("easy", 1000, 999, False),
        ("easy", 0, 0, True),
        ("hard", 1000, 1, False),
        ("medium", 10, 0, True),
        ("medium", 1000, 260, True),
        ("medium", 1000, 245, False),
        ("medium", 1000, 430, False),
    ],
)
def test_the_promise_test(level, deals, hint_wins, holds):
    assert PROMISES[level].holds(deals, hint_wins) == holds


def test_a_data_folders_calibration_comes_before_the_shipped_one(tmp_path):
    with pytest.raises(InputError, match="crescent calibrate --redeals 5"):
        load_grader(5, tmp_path)
    path = calibration_path(4, tmp_path)
    path.parent.mkdir()
    path.write_text(json.dumps(CALIBRATION.model_dump()), encoding="utf-8-sig")
    assert load_grader(4, tmp_path) == CALIBRATION


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "upgrade crescent"),
        ({"hard_from": "60"}, "hard_from: .* number"),
        ({"easy_below": float("nan")}, "easy_below: .* number"),
        ({"deals": None}, "deals: .* integer"),
        ({"hint_version": 0}, "calibrate` again"),
    ],
)
def test_a_wrong_calibration_is_refused_by_name(tmp_path, change, message):
    path = calibration_path(4, tmp_path)
    path.parent.mkdir()
    path.write_text(json.dumps(CALIBRATION.model_dump() | change))
    with pytest.raises(InputError, match=f"redeals-4.json.*{message}"):
        load_grader(4, tmp_path)


def test_a_players_win_stands_in_when_the_solver_has_none():
    board = deal(51)
    row = CALIBRATION.measure(Position.start(board), nodes=1)
    assert row["verdict"] == "won"
    assert Position.start(board, 4).after(row["solution"]).won


def test_only_the_playout_seed_changes_the_measurements():
    first, same, other = (
        CALIBRATION.measure(Position.start(deal(52)), seed=seed) for seed in (0, 0, 1)
    )
    assert first == same != other
    assert (first["solution"], first["hint_won"]) == (other["solution"], other["hint_won"])
