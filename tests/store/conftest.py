import shutil

import pytest

from tests.factory.stores import BUILD, LINEUP, NIGHT
from tests.support.commands import cheaply, command


@pytest.fixture(scope="session")
def original_site(tmp_path_factory, memory):
    data = tmp_path_factory.mktemp("site") / "data"
    export = f"export --format json {LINEUP} --out {data.with_name('export.json')}"
    with cheaply(memory):
        for line in (BUILD, export, NIGHT, "withdraw easy:1", "collect few hard:1"):
            command(line, data=data)
    return data


@pytest.fixture
def live(original_site, data):
    """Makes `data` a folder with a build, a lineup, a night, a withdrawal and a collection."""
    shutil.copytree(original_site, data)
