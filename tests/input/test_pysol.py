import json
from pathlib import Path

import pytest

from crescent_core.errors import InputError
from crescent_core.pysol import pysol_deal

CASES = (Path(__file__).parents[1] / "cases" / "pysolfc-deals.jsonl").read_text().splitlines()


@pytest.mark.parametrize("case", [*map(json.loads, CASES)], ids=lambda case: case["number"])
def test_a_game_number_gives_the_board_that_pysolfc_deals(case):
    assert pysol_deal(int(case["number"])) == case["board"]


@pytest.mark.parametrize("game", [0, 10**20])
def test_game_numbers_have_limits(game):
    with pytest.raises(InputError, match="PySolFC game number"):
        pysol_deal(game)
