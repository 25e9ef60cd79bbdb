import pytest

import pipeline
from crescent_core.deals import deal, deal_id
from crescent_core.pysol import pysol_deal
from tests.cli.running import crescent
from tests.input.samples import BOARDS


def test_deal_prints_the_stream():
    assert crescent("deal", "--seed", 7, "--count", 3).out.split() == BOARDS
    (row,) = crescent("deal", "--seed", 0, "--json").rows
    assert row == {"id": deal_id(deal(0)), "board": deal(0), "seed": 0, "number": 1, "redeals": 4}


def test_pysol_games_bring_their_three_redeals():
    lines = crescent("deal", "--pysol", 5, "--count", 2).out.splitlines()
    assert lines == ["Redeals: 3 for the deals below", pysol_deal(5), pysol_deal(6)]
    (row,) = crescent("play", "--pysol", 5, "--json").rows
    assert (row["board"], row["redeals"]) == (pysol_deal(5), 3)
    piped = crescent("deal", "--pysol", 5, "--json").out
    assert crescent("play", "-", "--json", stdin=piped).rows == [row]
    assert crescent("play", "-", "--json", "--redeals", 0, stdin=piped).rows[0]["redeals"] == 0


@pytest.mark.parametrize(
    ("options", "limit"),
    [
        ("", 4),
        ("--redeals 0", 0),
        ("--redeals 3 --difficulty 50", 3),
        ("--pysol 617", 3),
        ("--pysol 617 --redeals 4", 4),
        ("--pysol 617 --redeals 2 --json", 2),
        ("--redeals 3 --json", 3),
    ],
)
def test_the_limit_travels_with_the_boards(options, limit):
    printed = crescent("deal", "--count", 2, *options.split()).out
    rows = crescent("solve", "-", "--nodes", 1, "--json", stdin=printed).rows
    assert [row["redeals"] for row in rows] == [limit, limit]
    typed = crescent("deal", *options.replace("--json", "").split()).out.strip()
    for command in (["hint"], ["solve", "--nodes", 1]):
        assert crescent(*command, typed, "--json").rows[0]["redeals"] == limit


@pytest.mark.usefixtures("graded")
def test_a_folder_lends_its_limit(tmp_path):
    pipeline.build(tmp_path / "data", tmp_path / "reports", redeals=3, deals=1, jobs=1)
    for options in ([], ["--difficulty", 50]):
        lent = crescent("deal", "--data", tmp_path / "data", *options).out
        assert lent == crescent("deal", "--redeals", 3, *options).out
        assert lent.startswith("Redeals: 3 ")
    for text, limit in ((deal(1), 3), (f"Redeals: 4\n{deal(1)}", 4)):
        (row,) = crescent("grade", "-", "--data", tmp_path / "data", "--json", stdin=text).rows
        assert row["redeals"] == limit
    assert pipeline.grade(deal(1), data=tmp_path / "data")["redeals"] == 3
    assert pipeline.grade_many([deal(1)], data=tmp_path / "data")["redeals"].to_list() == [3]
