import pytest

from crescent_core import InputError
from crescent_core.players import play_games
from tests.core.positions import start_of

NUMBERS = range(1, 31)
LADDER = ("random", "noisy", "undo")


@pytest.mark.parametrize("player", LADDER)
@pytest.mark.parametrize("redeals", [4, 9])
def test_a_players_win_replays_by_the_reference_rules(player, redeals):
    starts = [start_of(41, number, redeals) for number in NUMBERS]
    played = {start: play_games(start, player, 40) for start in starts}
    assert any(games.wins for games in played.values())
    for start, games in played.items():
        assert (games.solution is None) == (games.wins == 0)
        assert (games.cards_left == 0) == (games.wins == games.games)
        assert not games.solution or start.after(games.solution).won


def test_the_players_play_the_games_of_the_first_release():
    starts = [start_of(41, number, number % 10) for number in NUMBERS]
    left = [sum(play_games(start, name, 10).cards_left for start in starts) for name in LADDER]
    assert left == [11052, 5105, 2987]


@pytest.mark.small
def test_one_round_of_a_known_deal():
    assert [play_games(start_of(41, 1, 0), name, 1).cards_left for name in LADDER[:2]] == [94, 73]


def test_the_ladder_rises():
    random, noisy, undo = (
        sum(play_games(start_of(41, number), player, 10).wins for number in NUMBERS)
        for player in LADDER
    )
    assert random < noisy < undo


def test_the_random_player_wins_about_one_deal_in_seventy():
    wins = sum(play_games(start_of(42, number), "random", 20).wins for number in range(1, 1001))
    assert 1 / 90 < wins / 20_000 < 1 / 55


def test_games_are_fixed_by_the_board_and_the_seed():
    left = [play_games(start_of(41), "random", 50, seed=seed).cards_left for seed in (0, 0, 1)]
    assert left[0] == left[1] != left[2]


def test_an_unknown_player_is_refused():
    with pytest.raises(InputError, match="'oracle' is not a player"):
        play_games(start_of(41), "oracle", 1)
