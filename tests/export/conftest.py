import shutil

import pytest

from crescent_core.deals import deal
from tests.export.exported import NAMES
from tests.support.commands import cheaply, command


@pytest.fixture(scope="session")
def grown(tmp_path_factory, memory):
    folder = tmp_path_factory.mktemp("grown")
    # Few plain deals are clear examples of a level, and only those are published.
    rows = [f'"{name}",{deal(99, n, difficulty=25)}' for n, name in enumerate(NAMES, 1)]
    (folder / "named.csv").write_text("\n".join(["name,board", *rows]), "utf-8")
    with cheaply(memory):
        command("build --deals 16", data=folder / "data")
        command("nightly --date 2027-01-05 --deals 8", data=folder / "data")
        command("import --publish", folder / "named.csv", data=folder / "data")
    return folder / "data"


@pytest.fixture
def data(grown, tmp_path):
    """A build, a night and an import of deals with awkward names. It has no lineup yet."""
    return shutil.copytree(grown, tmp_path / "data")


@pytest.fixture
def export(crescent, tmp_path):
    """Exports, by default to a new place, and gives the path."""

    def export(form, *options, out=None, **more):
        out = out or tmp_path / f"export-{len(list(tmp_path.iterdir()))}"
        crescent("export", "--format", form, "--out", out, *options, **more)
        return out

    return export
