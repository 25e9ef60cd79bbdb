from tests.cli.running import crescent
from tests.input.samples import grid


def test_check_tells_a_win_from_an_unfinished_game_and_an_illegal_one(hints_win):
    board, solution = hints_win["board"], hints_win["solution"]
    assert crescent("check", "-", "--moves", solution, stdin=grid(board)).out.startswith("Won in")
    unfinished = crescent("check", board, "--moves", "R", status=1)
    assert unfinished.out == "Not won: 96 cards left after 1 legal move.\n"
    illegal = crescent("check", board, "--moves", "R R 1>1", "--redeals", 1, "--json", status=1)
    assert illegal.rows[0]["illegal"] == "move 2, R, is illegal: no redeal is left"
