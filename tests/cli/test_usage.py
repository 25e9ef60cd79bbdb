import pytest

from tests.cli.running import LINES, crescent
from tests.input.samples import BOARDS, miscounted


@pytest.mark.parametrize("command", ["solve", "play", "grade"])
def test_a_wrong_deal_stops_all_output_unless_it_is_skipped(command):
    text = f"{BOARDS[0]}\n{miscounted(BOARDS[1])}"
    refused = crescent(command, "-", "--json", stdin=text, status=2)
    assert refused.out == ""
    assert refused.err.startswith("Error: standard input, line 2: 7H appears 3 times, 8H once")
    skipped = crescent(command, "-", "--json", "--skip-bad", stdin=text)
    assert [row["board"] for row in skipped.rows] == BOARDS[:1]
    assert "Skipped 1 bad deal, read 1." in skipped.err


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
        (["grade", "-", "--grader", 2], "No such option"),
        (["play", "-", "--undos"], "No such option"),
        (["hint", "hard:1", "--order", "difficulty"], "No such option"),
        (["deepen"], "No such command"),
        (["vectors", "--out", "-"], "--out takes the name of a file"),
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
