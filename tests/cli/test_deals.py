import pytest

from crescent_core.deals import deal, deal_id
from crescent_core.pysol import pysol_deal
from crescent_core.rules import Position
from pipeline._grading.roster import LADDER
from pipeline._jobs import workers
from pipeline._store.store import Store
from tests.cli.running import crescent
from tests.input.samples import BOARDS, RUSSIAN_RANKS, SYMBOLS, grid, miscounted, spelled

LINES = "\n".join(BOARDS)


def wins(board, moves, redeals=4):
    return Position.start(board, redeals).after(moves).won


def test_deal_prints_the_stream():
    assert crescent("deal", "--seed", 7, "--count", 3).out.split() == BOARDS
    (row,) = crescent("deal", "--seed", 0, "--json").rows
    assert row == {"id": deal_id(deal(0)), "board": deal(0), "seed": 0, "number": 1}


def test_pysol_games_bring_their_three_redeals():
    assert crescent("deal", "--pysol", 5, "--count", 2).out.split() == [*map(pysol_deal, (5, 6))]
    (row,) = crescent("play", "--pysol", 5, "--json").rows
    assert (row["board"], row["redeals"]) == (pysol_deal(5), 3)
    piped = crescent("deal", "--pysol", 5, "--json").out
    assert crescent("play", "-", "--json", stdin=piped).rows == [row]
    assert crescent("play", "-", "--json", "--redeals", 0, stdin=piped).rows[0]["redeals"] == 0


def test_solve_answers_in_the_order_of_the_input(graded):
    boards = [row["board"] for row in graded[:6]]
    rows = crescent("solve", "-", "--json", stdin="\n".join(boards)).rows
    assert [row["board"] for row in rows] == boards
    won = [row for row in rows if row["verdict"] == "won"]
    assert won
    assert all(wins(row["board"], row["solution"]) and row["nodes"] > 0 for row in won)
    readable = crescent("solve", won[0]["board"]).out
    assert readable.startswith(f"{won[0]['id']}: won in ")
    assert won[0]["solution"] in readable


def test_a_spent_budget_is_unknown(hints_win):
    (row,) = crescent("solve", hints_win["board"], "--nodes", 1, "--json").rows
    assert (row["verdict"], row["solution"]) == ("unknown", None)


def test_grade_agrees_with_the_store(graded, built_newest):
    store = Store(built_newest.data)
    for row in graded[:8]:
        stored = store.find(row["id"]) | {"pack": None, "position": None}
        assert row == {column: stored[column] for column in row}
    assert {"level", "difficulty", "solution", "hint_won", "random_wins"} <= graded[0].keys()


def test_grade_says_why(hints_win):
    headline, reason = crescent("grade", hints_win["board"]).out.splitlines()
    assert f": {hints_win['level']}" in headline
    assert f"difficulty {hints_win['difficulty']:.1f}" in headline
    assert "hint" in reason.lower()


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


@pytest.mark.parametrize("player", LADDER)
def test_seeded_players_repeat_themselves(player):
    command = ("play", "-", "--player", player, "--games", 5, "--json")
    rows = crescent(*command, stdin=LINES).rows
    assert [(row["board"], row["games"]) for row in rows] == [(board, 5) for board in BOARDS]
    assert crescent(*command, stdin=BOARDS[2]).rows == rows[2:]


def test_check_tells_a_win_from_an_unfinished_game_and_an_illegal_one(hints_win):
    board, solution = hints_win["board"], hints_win["solution"]
    assert crescent("check", "-", "--moves", solution, stdin=grid(board)).out.startswith("Won in")
    unfinished = crescent("check", board, "--moves", "R", status=1)
    assert unfinished.out == "Not won: 96 cards left after 1 legal move.\n"
    illegal = crescent("check", board, "--moves", "R R 1>1", "--redeals", 1, "--json", status=1)
    assert illegal.rows[0]["illegal"] == "move 2, R, is illegal: no redeal is left"


def test_two_workers_give_the_same_rows():
    boards = "\n".join(deal(1, number) for number in range(1, 11))
    one, two = (crescent("play", "-", "--json", "--jobs", jobs, stdin=boards) for jobs in (1, 2))
    assert len(one.rows) == 10
    assert one.rows == two.rows


def test_a_handful_of_deals_starts_no_workers(monkeypatch):
    monkeypatch.setattr(workers, "Parallel", None)
    assert len(crescent("play", "-", "--json", "--jobs", 2, stdin=LINES).rows) == 3


@pytest.mark.parametrize("command", ["solve", "play", "grade"])
def test_a_wrong_deal_stops_all_output_unless_it_is_skipped(command):
    text = f"{BOARDS[0]}\n{miscounted(BOARDS[1])}"
    refused = crescent(command, "-", "--json", stdin=text, status=2)
    assert refused.out == ""
    assert refused.err.startswith("Error: standard input, line 2: 7H appears 3 times, 8H once")
    skipped = crescent(command, "-", "--json", "--skip-bad", stdin=text)
    assert [row["board"] for row in skipped.rows] == BOARDS[:1]
    assert "Skipped 1 bad deal, read 1." in skipped.err


def test_a_name_cannot_command_the_terminal():
    text = f'name,board\n"[red]a\x1b[2J\nb",{BOARDS[0]}'
    assert crescent("play", "-", stdin=text).out.startswith(r"[red]a\x1b[2J\nb (d")
    assert crescent("play", "-", "--json", stdin=text).rows[0]["name"] == "[red]a\x1b[2J\nb"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["solve"], "give either"),
        (["solve", "-", "--pysol", 1], "give either"),
        (["solve", ""], "name of the file is empty"),
        (["solve", "missing.txt"], "missing.txt: No such file"),
        (["solve", "-", "--after", "R 1>1"], "standard input, line 1: move 2, 1>1, is illegal"),
        (["solve", "-", "--redeals", 10], "--redeals"),
        (["deal", "--seed", 1, "--pysol", 1], "not both"),
        (["play", "-", "--games", 5], "--games needs another --player"),
        (["grade", "-", "--redeals", 7], "crescent calibrate"),
        (["hint", "-"], "line 2: a second deal"),
        (["hint", BOARDS[0][2:]], "pile 1 must have 6 cards"),
        (["hint", BOARDS[0], "--after", "1>1"], "move 1, 1>1, is illegal"),
        (["check", BOARDS[0], "--moves", "R 1>Z"], "move 2, '1>Z', is not a move"),
    ],
)
def test_bad_usage_is_explained(arguments, cause):
    outcome = crescent(*arguments, stdin=LINES, status=2)
    assert cause in outcome.err
    assert outcome.out == ""
