"""What databases and analytics services export, through the commands."""

import re
from pathlib import Path

import pytest

from tests.cli.running import crescent

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests" / "cases" / "logs"
RIGHT, BY_ROWS = [(2, 1), (2, 1)], [(2, 2), (2, 2)]
NO_TIME = "Warning: players replayed deals and no time was used.*--column time=NAME"
PLAYER = ["--column", "player=user_pseudo_id"]


def rate(log, *options, **more):
    return crescent("rate", log, "--data", ROOT / "data", "--json", *options, **more)


@pytest.mark.parametrize(
    ("file", "options", "results", "told"),
    [
        ("games-keyed-by-id.json", [], RIGHT, "player from 'uid'.*time from 'timestamp'"),
        ("time-as-an-object.json", [], BY_ROWS, f"'createdAt._seconds'.*{NO_TIME}"),
        ("time-as-an-object.json", ["--column", "time=createdAt._seconds"], RIGHT, "time from"),
        ("time-under-another-name.csv", PLAYER, BY_ROWS, NO_TIME),
        ("limit-as-an-object.jsonl", [], [(3, 2), (2, 1)], "'redeals' holds objects.*not used"),
        ("limit-as-an-object.jsonl", ["--column", "redeals=$numberInt"], RIGHT, "another limit"),
        ("row-count-footer.txt", [], RIGHT, "time from 'created_at'"),
        ("moscow-time.csv", [], [(1, 0)], "time from 'time'"),
    ],
)
def test_a_log_is_read_or_its_doubts_are_told(file, options, results, told):
    outcome = rate(CASES / file, *options)
    assert [(row["plays"], row["wins"]) for row in outcome.rows] == results
    assert re.search(told, outcome.err, re.DOTALL)
    assert ("Warning" in outcome.err) == (results == BY_ROWS)


@pytest.mark.parametrize(
    ("file", "options", "cause"),
    [
        ("guests-not-set.tsv", [], "line 8: the player is missing"),
        ("nested-parameters.jsonl", PLAYER, "line 1: .*': flatten the log to a game a row"),
        ("backslash-quotes.csv", [], "line 2: .*a backslash escapes nothing"),
    ],
)
def test_a_log_is_refused_with_its_cause(file, options, cause):
    error = rate(CASES / file, *options, status=2).err
    assert re.search(cause, error)
    assert "--column" not in error


def test_a_time_that_does_not_tell_the_first_game_gets_a_warning():
    rows = [f"x,d7b30aa7104a93d926017,{won},2027-01-05" for won in (1, 0)]
    error = rate("-", stdin="\n".join(["player,deal,won,date", *rows])).err
    assert "in 1 case, a player's win and loss on a deal have the same time" in error


@pytest.mark.parametrize(
    ("file", "redeals", "is_noted"),
    [
        ("deals-with-footer.txt", 3, False),
        ("deals-with-null.tsv", 4, False),
        ("deals-with-shuffles.csv", 4, True),
    ],
)
def test_a_table_of_deals(file, redeals, is_noted):
    outcome = crescent("solve", CASES / file, "--nodes", 1, "--json")
    assert [row["redeals"] for row in outcome.rows] == [redeals]
    assert ("is not taken for the limit" in outcome.err) == is_noted
