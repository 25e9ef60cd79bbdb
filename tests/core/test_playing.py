import pytest

from crescent_core import InputError, deal
from crescent_core.players import play_games
from crescent_core.rules import Position

BOARDS = [deal(41, number) for number in range(1, 31)]


@pytest.mark.parametrize("player", ["random", "noisy", "undo"])
@pytest.mark.parametrize("redeals", [4, 9])
def test_a_players_win_replays_by_the_reference_rules(player, redeals):
    tallies = {board: play_games(board, player, 40, redeals=redeals) for board in BOARDS}
    assert any(tally.wins for tally in tallies.values())
    for board, tally in tallies.items():
        assert (tally.solution is None) == (tally.wins == 0)
        assert (tally.cards_left == 0) == (tally.wins == tally.games)
        assert not tally.solution or Position.start(board, redeals).after(tally.solution).won


def test_the_ladder_rises():
    random, noisy, undo = (
        sum(play_games(board, player, 10).wins for board in BOARDS)
        for player in ("random", "noisy", "undo")
    )
    assert random < noisy < undo


def test_the_random_player_wins_about_one_deal_in_seventy():
    wins = sum(play_games(deal(42, number), "random", 20).wins for number in range(1, 1001))
    assert 1 / 90 < wins / 20_000 < 1 / 55


def test_games_are_fixed_by_the_board_and_the_seed():
    left = [play_games(BOARDS[0], "random", 50, seed=seed).cards_left for seed in (0, 0, 1)]
    assert left[0] == left[1] != left[2]


def test_an_unknown_player_is_refused():
    with pytest.raises(InputError, match="'oracle' is not a player"):
        play_games(BOARDS[0], "oracle", 1)
