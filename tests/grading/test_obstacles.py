import pytest

from crescent_core import Position, deal
from crescent_core.crowd import play_crowd
from pipeline._grading.obstacles import find_obstacles, with_card_on_top

pytestmark = pytest.mark.all_games

STARTS = [Position.start(deal(66, number)) for number in range(1, 21)]


@pytest.fixture(scope="module")
def hardest():
    start = min(STARTS, key=lambda start: play_crowd(start, 200).points)
    return start, find_obstacles(start)


def test_a_blocker_is_named_with_its_place_and_the_cards_on_it(hardest):
    start, obstacles = hardest
    assert obstacles.blockers
    for blocker, sentence in zip(obstacles.blockers, obstacles.sentences(), strict=False):
        pile = start.piles[blocker.pile - 1]
        assert pile[-1 - blocker.depth :] == (blocker.card, *blocker.covered_by)
        assert sentence.startswith(f"{blocker.card} in pile {blocker.pile} lies under ")


def test_freeing_the_first_blocker_helps_another_crowd(hardest):
    start, obstacles = hardest
    first = obstacles.blockers[0]
    freed = with_card_on_top(start, first.pile, first.depth)
    assert freed.piles[first.pile - 1][-1] == first.card
    assert play_crowd(freed, 3000, 9).points > play_crowd(start, 3000, 9).points


def test_a_costly_opening_costs_another_crowd_too(monkeypatch):
    monkeypatch.setattr("pipeline._grading.obstacles._SUSPECTS", 0)
    start, obstacles = next((s, found) for s in STARTS if (found := find_obstacles(s)).openings)
    move = obstacles.openings[0].move
    assert move in obstacles.sentences()[-1]
    assert play_crowd(start.play(move), 3000, 9).wins < play_crowd(start, 3000, 9).wins
