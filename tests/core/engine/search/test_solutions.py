import numpy as np
import pytest

from crescent_core._engine.search.solutions import to_solution
from tests.core.positions import position_of

pytestmark = pytest.mark.small


def solution_of(position, steps):
    return to_solution(position, np.array(steps, np.int16))


def test_detours_are_taken_out():
    there, back, first_home, second_home = 1, 32, 16, 48
    steps = [there, back, there, second_home, second_home, first_home]
    assert solution_of(position_of("KCJC/QC"), steps) == "1>A 2>A 1>A"


def test_a_card_does_not_go_home_only_to_be_transferred():
    position = position_of("AC2C3C4C5CKCQCJCTC9C8C7C6C7C", C=(6, 8))
    assert solution_of(position, [16] * 14).split()[:3] == ["1>K", "1>K", "1>A"]


def test_a_line_that_does_not_win_is_never_stored():
    with pytest.raises(RuntimeError, match="does not win"):
        solution_of(position_of("KCQC"), [16])
