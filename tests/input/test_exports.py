"""What databases and analytics services export, through the commands."""

import json
import re
from pathlib import Path

import pytest

from tests.cli.running import crescent
from tests.input.samples import BOARDS, parquet_bytes

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests" / "cases" / "logs"
RIGHT = [(2, 1), (2, 1)]
PLAYER = ["--column", "player=user_pseudo_id"]


def rate(log, *options, **more):
    return crescent("rate", log, "--data", ROOT / "data", "--json", *options, **more)


@pytest.mark.parametrize(
    ("file", "options", "results"),
    [
        ("games-keyed-by-id.json", [], RIGHT),
        ("time-as-an-object.json", [], RIGHT),
        ("time-under-another-name.csv", PLAYER, RIGHT),
        ("limit-as-an-object.jsonl", ["--column", "redeals=$numberInt"], RIGHT),
        ("row-count-footer.txt", [], RIGHT),
        ("moscow-time.csv", [], [(1, 0)]),
    ],
)
def test_a_log_gives_the_right_games(file, options, results):
    assert [(row["plays"], row["wins"]) for row in rate(CASES / file, *options).rows] == results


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


@pytest.mark.parametrize(
    ("file", "options", "redeals"),
    [
        ("deals-with-footer.txt", [], 3),
        ("deals-with-null.tsv", [], 4),
        ("deals-with-shuffles.csv", ["--redeals", 6], 6),
    ],
)
def test_a_table_of_deals(file, options, redeals):
    outcome = crescent("solve", CASES / file, "--nodes", 1, "--json", *options)
    assert [row["redeals"] for row in outcome.rows] == [redeals]


def test_a_column_that_may_be_the_limit_is_refused():
    error = crescent("solve", CASES / "deals-with-shuffles.csv", status=2).err
    assert "line 2: 'shuffles' may or may not be this deal's limit" in error


@pytest.mark.parametrize(
    ("pack", "collection", "claimed"),
    [
        ("medium", None, "medium"),
        ("any", None, "any"),
        ("medium", "short", "any"),
        (None, "short", "any"),
    ],
)
def test_a_row_of_our_export_claims_only_what_it_promises(read, pack, collection, claimed):
    row = {"board": BOARDS[0], "verdict": "won", "level": "medium"}
    row |= {"pack": pack, "collection": collection}
    for content in (json.dumps({"deals": [row]}), parquet_bytes([row])):
        assert read(content, need_level=True).deals[0].level == claimed
