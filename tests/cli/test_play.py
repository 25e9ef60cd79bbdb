import pytest

from pipeline._grading.measurements import PLAYERS
from tests.cli.running import LINES, crescent, wins
from tests.input.samples import BOARDS, RUSSIAN_RANKS, SYMBOLS, spelled


def test_the_hint_player_follows_the_hint_command(hints_win):
    board = hints_win["board"]
    (game,) = crescent("play", board, "--player", "hint", "--json").rows
    assert game["won"]
    assert wins(board, game["moves"])
    moves = game["moves"].split()
    russian = spelled(board, " ", ranks=RUSSIAN_RANKS, suits=SYMBOLS)
    for played in (0, 30, len(moves)):
        hint = crescent("hint", russian, "--after", ", ".join(moves[:played]).lower()).out
        assert hint == [*moves, "none"][played] + "\n"


@pytest.mark.parametrize("player", [name for name in PLAYERS if name != "hint"])
def test_seeded_players_repeat_themselves(player):
    command = ("play", "-", "--player", player, "--games", 5, "--json")
    rows = crescent(*command, stdin=LINES).rows
    assert [(row["board"], row["games"]) for row in rows] == [(board, 5) for board in BOARDS]
    assert crescent(*command, stdin=BOARDS[2]).rows == rows[2:]


def test_the_crowd_is_the_one_that_grades():
    (graded,) = crescent("grade", BOARDS[0], "--json").rows
    options = "--player", "crowd", "--games", graded["crowd_games"], "--json"
    (played,) = crescent("play", BOARDS[0], *options).rows
    assert played["wins"] == graded["crowd_wins"]
