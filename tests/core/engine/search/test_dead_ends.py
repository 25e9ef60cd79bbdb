from collections import Counter

import pytest

from crescent_core._engine.position.translation import to_record
from crescent_core._engine.search.dead_ends import is_dead, new_scratch
from crescent_core.solver import solve_position
from tests.core.positions import can_be_won, line_of, position_of, small_position, start_of

# Each is won only by the way that it is named for, so the test must allow that way.
ALIVE = {
    "onto a neighbour": position_of("JCQC/KC"),
    "ace onto king": position_of("2CAC/KC"),
    "up from the ace": position_of("KCQCJC"),
    "down from the king": position_of("AC2C3C"),
    "after a later pile opens": position_of("KCQC/JCKD"),
    "by a redeal": position_of("JCKCQC", 1),
    "by a second redeal": position_of("KDJCKCQC", 2),
    "after transfers": position_of("AC2C3C4C5C6C7C8CKCQCJCTC9C", C=(3, 4)),
    "after the foundations meet": position_of("AC2C3C4C5C6C7C8CKCQCJCTC9C4C", C=(3, 5)),
}
DEAD = {
    "under a later rank": position_of("JCQCKC"),
    "under an earlier rank": position_of("3C2CAC"),
    "below a redeal's reach": position_of("KDJCKCQC", 1),
    "before the foundations meet": position_of("4CAC2C3C4C5C6C7C8CKCQCJCTC9C", C=(3, 5)),
}


def dead(position):
    return is_dead(to_record(position), new_scratch())


@pytest.mark.small
@pytest.mark.parametrize("way", ALIVE)
def test_each_way_to_move_a_card_keeps_a_position_alive(way):
    assert can_be_won(ALIVE[way])
    assert not dead(ALIVE[way])


@pytest.mark.small
@pytest.mark.parametrize("way", DEAD)
def test_a_buried_card_makes_a_dead_end(way):
    assert not can_be_won(DEAD[way])
    assert dead(DEAD[way])


def test_no_position_that_unpruned_search_wins_is_dead():
    positions = map(small_position, range(250))
    outcomes = Counter((can_be_won(position), dead(position)) for position in positions)
    assert outcomes[True, True] == 0
    assert min(outcomes[True, False], outcomes[False, True], outcomes[False, False]) >= 10


@pytest.mark.parametrize("redeals", [1, 2, 4])
def test_a_win_passes_no_dead_end(redeals):
    starts = [start_of(21, number, redeals) for number in range(1, 9)]
    wins = {start: win for start in starts if (win := solve_position(start, 60_000).solution)}
    assert wins
    assert not any(dead(position) for win in wins.items() for position in line_of(*win))
