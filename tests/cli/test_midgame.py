from itertools import product
from types import SimpleNamespace

import pytest

from crescent_core import Position, deal
from crescent_core.solver import Answer
from pipeline._drawing.links import position_link
from pipeline._grading.midgame import _in_words, assess
from pipeline._input.references import read_reference
from tests.cli.running import crescent

NODES = 3200
# A capital stands for an answer that only the whole budget finds.
VERDICTS = {"w": "won", "?": "unknown", "x": "unwinnable"}


def assessed(answers):
    def solve_after(moves, nodes):
        letter = answers[moves].lower() if nodes == NODES else answers[moves]
        return Answer(VERDICTS.get(letter, "unknown"), f"from {moves}", nodes)

    return assess(len(answers) - 1, NODES, solve_after)


def test_the_latest_win_is_found_whatever_the_solver_leaves_open():
    for answers in map("".join, product(VERDICTS, repeat=6)):
        last = answers.rfind("w")
        if "x" in answers[: last + 1]:
            continue  # A lost game never turns winnable.
        prospect = assessed(answers)
        found = (last, f"from {last}") if last >= 0 else (None, None)
        assert (prospect.last_winnable, prospect.last_solution) == found
        assert (prospect.now.verdict == "unwinnable") == ("x" in answers)
        assert prospect.lost_from == (answers.index("x") if "x" in answers else None)


@pytest.mark.parametrize(
    ("answers", "last_winnable", "lost_from"),
    [("wWWX?x", 2, 3), ("WW??", 1, None), ("??W", 2, None), ("X??", None, 0)],
)
def test_the_turning_point_gets_the_whole_budget(answers, last_winnable, lost_from):
    prospect = assessed(answers)
    assert (prospect.last_winnable, prospect.lost_from) == (last_winnable, lost_from)


def test_a_game_on_a_winning_line_can_still_be_won(hints_win):
    board, moves = hints_win["board"], hints_win["solution"].split()
    after = " ".join(moves[:-20])
    (row,) = crescent("solve", board, "--after", after, "--json").rows
    assert (row["verdict"], row["last_winnable"]) == ("won", len(moves) - 20)
    crescent("check", board, "--moves", f"{after} {row['solution']}")
    assert "already won" in crescent("solve", board, "--after", " ".join(moves)).out


def test_a_lost_game_is_traced_back_to_a_win(hints_lose):
    board = hints_lose["board"]
    moves = crescent("play", board, "--json").rows[0]["moves"].split()
    command = ("solve", board, "--after", " ".join(moves), "--nodes", 100_000)
    (row,) = crescent(*command, "--json").rows
    assert row["verdict"] == "unwinnable"
    assert row["last_winnable"] < row["lost_from"] <= len(moves)
    way_out = " ".join([*moves[: row["last_winnable"]], row["last_solution"]])
    crescent("check", board, "--moves", way_out)
    text = crescent(*command).out
    assert f"proved lost after move {row['lost_from']} " in text
    assert row["last_solution"] in text


def test_a_spent_budget_is_never_called_a_loss(hints_win):
    text = crescent("solve", hints_win["board"], "--after", "", "--nodes", 1).out
    assert "unknown at the start" in text
    assert "proved" not in text


def test_a_players_link_is_answered_with_a_link_and_moves_in_words(hints_lose):
    board = hints_lose["board"]
    moves = crescent("play", board, "--json").rows[0]["moves"].split()
    link = position_link("https://example.org/c/", hints_lose, moves)
    (row,) = crescent("solve", link, "--nodes", 100_000, "--json").rows
    assert row["link"].startswith(f"https://example.org/c/index.html#deal={row['id']}&board=")
    assert read_reference(row["link"]).moves.split() == moves[: row["last_winnable"]]
    text = crescent("solve", link, "--nodes", 100_000, "--site", "https://other.org").out
    assert row["link"].replace("example.org/c", "other.org") in text
    assert f"1. {row['next_moves'][0]}\n" in text


def test_every_kind_of_move_has_its_words():
    start = Position.start(deal(1))
    pile, suit = start.piles[7], {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
    assert pile[-1][0] == "2"
    assert _in_words(start, "8>A R") == [
        f"two of {suit[pile[-1][1]]} from pile 8 to the ace foundation",
        "redeal",
    ]
    position = SimpleNamespace(piles=[[]] * 2 + [["7H"]], foundations={"KS": 10})
    position.play = lambda _: position
    assert _in_words(position, "3>12 KS>A") == [
        "seven of hearts from pile 3 to pile 12",
        "ten of spades from the king foundation to the ace foundation",
    ]
