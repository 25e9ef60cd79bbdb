"""A site's folder, which is the working directory. Its deals are real, and today is fixed."""

import datetime
import shutil
from pathlib import Path

import pytest

from tests.site.published import exported
from tests.support.commands import cheaply, command

TODAY = datetime.date(2027, 1, 8)
USUAL = "--order difficulty --calendar 2027-01-04"
SETTINGS = """
[export]
format = "web"
out = "site"
order = "difficulty"
calendar = 2027-01-04
"""


@pytest.fixture(autouse=True)
def _at_the_site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("pipeline._health.dates.today", lambda: TODAY)


@pytest.fixture(scope="session")
def unexported(tmp_path_factory, memory):
    data = tmp_path_factory.mktemp("unexported") / "data"
    with cheaply(memory):
        command("build --deals 16", data=data)
        command("nightly --date 2027-01-05 --deals 8", data=data)
    return data


@pytest.fixture
def data(unexported, tmp_path):
    """Six deals in each pack: four from a build, and two from the night of 2027-01-05."""
    return shutil.copytree(unexported, tmp_path / "data")


@pytest.fixture
def settings(data):
    (path := Path("crescent.toml")).write_text(SETTINGS)
    return path


@pytest.fixture
def export(crescent):
    """Exports, and gives the id at each number and on each date. A web export goes to `site`."""

    def export(options="", form="web", out=None, **more):
        out = Path(out or ("site" if form == "web" else f"deals.{form}"))
        crescent(f"export --format {form} --out {out} {options}", **more)
        return exported(out, form)

    return export
