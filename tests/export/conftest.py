import shutil

import pytest

from crescent_core.deals import deal
from tests.cli.running import crescent
from tests.export.exported import NAMES


@pytest.fixture(scope="session")
def grown(built, tmp_path_factory):
    """The shared store after one more night and an import of deals with awkward names."""
    folder = tmp_path_factory.mktemp("grown")
    data = shutil.copytree(built.data, folder / "data")
    places = ("--data", data, "--jobs", 1)
    crescent("nightly", *places, "--reports", folder, "--date", "2027-01-05", "--deals", 16)
    # Few plain deals are clear examples of a level, and only those are published.
    rows = [f'"{name}",{deal(99, n, difficulty=25)}' for n, name in enumerate(NAMES, 1)]
    crescent("import", "-", *places, "--publish", stdin="\n".join(["name,board", *rows]))
    return data


@pytest.fixture
def export(grown, tmp_path):
    """Exports the grown store, or another, and gives the path."""

    def export(form, *options, data=grown, out=None):
        out = out or tmp_path / f"export-{len(list(tmp_path.iterdir()))}"
        crescent("export", "--data", data, "--format", form, "--out", out, *options)
        return out

    return export
