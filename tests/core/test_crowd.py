import pytest

from crescent_core import InputError, Position, deal
from crescent_core.crowd import plain_moves, play_crowd
from tests.core.positions import twin_of

STARTS = [Position.start(deal(62, number)) for number in range(1, 13)]


def counts(crowd):
    return crowd.games, crowd.wins, crowd.cards_left


def test_twins_get_the_same_games_and_each_its_own_win():
    for start in STARTS:
        crowd, twin = play_crowd(start, 100), twin_of(start, 1)
        of_twin = play_crowd(twin, 100)
        assert counts(of_twin) == counts(crowd)
        assert (crowd.solution is None) == (crowd.wins == 0)
        if crowd.wins:
            assert crowd.solution_moves == len(crowd.solution.split())
            assert start.after(crowd.solution).won
            assert twin.after(of_twin.solution).won


def test_the_wins_of_those_who_take_rounds_back_are_real():
    # They are the first four players.
    firsts = [(start, play_crowd(start, 4, seed)) for start in STARTS for seed in (1, 2)]
    won = [start.after(crowd.solution).won for start, crowd in firsts if crowd.wins]
    assert won
    assert all(won)


def test_the_games_end_when_they_are_enough():
    crowd = play_crowd(STARTS[0], 1000, enough=lambda games, _wins: games > 150)
    assert counts(crowd) == counts(play_crowd(STARTS[0], 200))


def test_another_seed_is_another_crowd():
    assert counts(play_crowd(STARTS[0], 60, 1)) != counts(play_crowd(STARTS[0], 60, 2))


def test_more_redeals_win_more_games():
    wins = [
        sum(play_crowd(Position.start(start.board, redeals), 60).wins for start in STARTS)
        for redeals in (0, 4, 9)
    ]
    assert wins[0] < wins[1] < wins[2] < 60 * len(STARTS)


def test_the_games_do_not_depend_on_how_they_are_cut_into_calls(monkeypatch):
    whole = play_crowd(STARTS[1], 50)
    monkeypatch.setattr("crescent_core._engine.crowd.census._GAMES_A_CALL", 7)
    cut = play_crowd(STARTS[1], 50)
    assert (counts(cut), cut.blocked, cut.solution) == (
        counts(whole),
        whole.blocked,
        whole.solution,
    )


def test_a_stuck_deal_blames_the_twos_and_queens_that_its_foundations_wait_for():
    starts = (Position.start(deal(63, number), 0) for number in range(1, 3000))
    homeless = (s for s in starts if not any(pile[-1][0] in "2Q" for pile in s.piles))
    start = next(s for s in homeless if not s.legal_moves())
    blocked = play_crowd(start, 20).blocked
    assert sorted(start.piles[pile][height] for pile, height in blocked) == [
        rank + suit for rank in "2Q" for suit in "CDHS"
    ]
    assert set(blocked.values()) == {20}


def test_plain_moves_send_a_card_home_whenever_one_fits():
    openings = {plain_moves(STARTS[2], 10, seed) for seed in range(8)}
    assert len(openings) > 4
    for opening in openings:
        position = STARTS[2]
        assert len(opening.split()) == 10
        for move in opening.split():
            homeward = [each for each in position.legal_moves() if each[-1] in "AK"]
            assert move in homeward or (not homeward and move != "R")
            position = position.play(move)


def test_a_crowd_has_at_least_one_player():
    with pytest.raises(InputError, match="games must be"):
        play_crowd(STARTS[0], 0)


def test_more_plain_moves_than_there_is_room_for_are_refused():
    assert STARTS[0].after(plain_moves(STARTS[0], 2000, 0))
    with pytest.raises(InputError, match="count must be"):
        plain_moves(STARTS[0], 2001, 0)


def test_the_crowd_plays_the_games_on_which_published_grades_rest():
    crowds = [play_crowd(Position.start(s.board, n % 10), 200) for n, s in enumerate(STARTS)]
    assert [sum(each) for each in zip(*map(counts, crowds), strict=True)] == [2400, 560, 77852]


@pytest.mark.small
def test_a_few_games_are_the_same_compiled_or_not():
    assert counts(play_crowd(Position.start(deal(62), 1), 13)) == (13, 0, 971)
