"""The game's own scripts under Node: a seeded player, and what is too slow to try in a browser."""

import os
import shutil
from pathlib import Path

import pytest

from tests.cli.running import crescent
from tests.web.programs import node

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def with_campaign(web_data, site, exported, tmp_path_factory):
    data = shutil.copytree(web_data, tmp_path_factory.mktemp("campaign") / "data")
    steps = "\n".join(deal["id"] for deal in site.deals("any") if deal["solution"])
    crescent("collect", "campaign", "-", "--title", "Campaign", "--data", data, stdin=steps)
    return exported(data=data, pack="all", collection="campaign", calendar="2031-01-30")


@pytest.mark.parametrize("script", ["player.test.js", "stories.test.js"])
def test_the_game_knows_whose_game_it_is_and_where_the_player_stands(with_campaign, script):
    settings = {**os.environ, "CRESCENT_EXPORT": str(with_campaign)}
    node("--experimental-vm-modules", HERE / script, env=settings)
