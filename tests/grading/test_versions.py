"""If one of these digests changes, its version must too, or a folder would mix two behaviours."""

import hashlib

from crescent_core import deal, solve
from crescent_core.hints import play_hints
from crescent_core.solver import SOLVER_VERSION
from pipeline._grading.candidates import find_deal
from pipeline._grading.deals import GRADER_VERSION
from pipeline._grading.grader import Grader
from pipeline._grading.levels import LEVELS

ANSWERS = {2: "53bdb7e0b6578e4a"}
GRADES = {3: "8acec8ecc0c0ea07"}


def digest(values):
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]


def test_the_solver_has_not_changed_under_its_version():
    answers = [solve(deal(71, n), redeals=n % 5, nodes=200_000) for n in range(1, 16)]
    assert digest(answers) == ANSWERS[SOLVER_VERSION]


def test_the_grader_has_not_changed_under_its_version():
    deals = [
        find_deal(Grader(redeals=redeals), level, 74, 1, 0, 100_000, play_hints)
        for redeals in (3, 4)
        for level in LEVELS
    ]
    kept = ("id", "difficulty", "crowd_games", "crowd_wins", "detour_wins")
    assert digest([[vars(each)[key] for key in kept] for each in deals]) == GRADES[GRADER_VERSION]
