"""If one of these digests changes, its version must too, or a store would mix two behaviours."""

import hashlib

import pipeline
from crescent_core import Position, deal, solve
from crescent_core.hints import play_hints
from crescent_core.solver import SOLVER_VERSION
from pipeline._grading.calibration import load_grader
from pipeline._grading.ladder_grader import difficulty
from pipeline._grading.levels import LEVELS

ANSWERS = {2: "53bdb7e0b6578e4a"}
GRADES = {1: "d9cb61fa069c5cd5", 2: "d2e59a74641a8ed9", 3: "4da8e6ac4ed6cc6c"}


def digest(values):
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]


def answers():
    return [solve(deal(71, n), redeals=n % 5, nodes=200_000) for n in range(1, 16)]


def grades():
    scores = [
        difficulty(load_grader(4, version=1).measure(Position.start(deal(72, n), 3 + n % 2), 1))
        for n in range(1, 16)
    ]
    return scores, [load_grader(redeals, version=1).model_dump() for redeals in (3, 4)]


def test_the_solver_has_not_changed_under_its_version():
    assert digest(answers()) == ANSWERS[SOLVER_VERSION]


def test_the_grader_has_not_changed_under_its_version():
    assert digest(grades()) == GRADES[1]


def crowd_grades():
    graders = [load_grader(redeals, version=2) for redeals in (3, 4)]
    rows = [pipeline.grade(deal(73, n), redeals=3 + n % 2, grader=2) for n in range(1, 13)]
    kept = ("level", "difficulty", "clear", "puzzle", "crowd_wins", "detour_wins", "twin_wins")
    return [[row[key] for key in kept] for row in rows], [each.model_dump() for each in graders]


def test_grader_2_has_not_changed_under_its_version():
    assert digest(crowd_grades()) == GRADES[2]


def aimed_grades():
    graders = [load_grader(redeals, version=3) for redeals in (3, 4)]
    rows = [
        grader.deal_of(level, 74, 1, 0, 100_000, play_hints)
        for grader in graders
        for level in LEVELS
    ]
    kept = ("id", "difficulty", "crowd_games", "crowd_wins", "detour_wins")
    return [[row[key] for key in kept] for row in rows], [each.model_dump() for each in graders]


def test_grader_3_has_not_changed_under_its_version():
    assert digest(aimed_grades()) == GRADES[3]
