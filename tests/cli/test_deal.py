from crescent_core.deals import deal, deal_id
from crescent_core.pysol import pysol_deal
from tests.cli.running import crescent
from tests.input.samples import BOARDS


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
