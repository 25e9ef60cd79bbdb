"""No command writes or deletes in a place that is not its own."""

import shutil

import pytest

from crescent_core.deals import deal
from tests.cli.running import crescent
from tests.factory.stores import STORED_RUNS

STORED = ["packs/easy.parquet", "packs/new.json", "deals/journal.json", "calibration/x", ".lock"]


def everything_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def folder_with(path, *names):
    for name in names:
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text("mine")
    return path


@pytest.mark.parametrize(
    "line",
    ["withdraw hard:1", "collect few hard:1", "deepen", "regrade", "verify --repair", "build"],
)
def test_a_folder_that_is_not_ours_is_left_as_it_is(on, tmp_path, line):
    own = folder_with(tmp_path / "own", ".staging/notes.txt")
    before = everything_in(own)
    on(own, line, status=2)
    assert everything_in(own) == before


@pytest.mark.parametrize(
    "name",
    [
        ".staging/a",
        ".regeneration/a",
        ".lock",
        "packs/manifest.json",
        "packs/easy.parquet",
        "deals/spare/a.copy",
        "deals/easy-1/notes.txt",
    ],
)
def test_a_new_data_folder_takes_over_no_file(on, tmp_path, name):
    own = folder_with(tmp_path / "own", name)
    assert str(own / name) in on(own, "build --regenerate --deals 1", status=2).err
    assert (own / name).read_text() == "mine"


@pytest.mark.parametrize("name", ["deals", "packs", "editions"])
def test_no_data_folder_is_made_around_another(on, tmp_path, name):
    inner = shutil.copytree(STORED_RUNS / "format-1", tmp_path / "outer" / name)
    assert f"take over {inner}" in on(inner.parent, "build --deals 1", status=2).err


def test_a_new_data_folder_may_lie_among_other_files(on, tmp_path):
    own = folder_with(tmp_path / "own", "notes.txt", "deals/mine.txt")
    on(own, "build --deals 1")
    assert (own / "deals" / "mine.txt").read_text() == "mine"


@pytest.mark.parametrize("line", ["build", "nightly", "calibrate"])
@pytest.mark.parametrize("place", ["packs/attached", "deals/seed-1/new", "editions", "../link"])
def test_no_data_folder_is_made_inside_another(on, data, line, place):
    (data.parent / "link").symlink_to(data / "deals")
    before = everything_in(data)
    assert "among the stored files" in on(data / place, line, status=2).err
    assert everything_in(data) == before


@pytest.mark.parametrize(
    "line",
    [
        *(f"export --format {form} --data DATA --out" for form in ("schema", "csv", "web")),
        "vectors --out",
        "train --out",
        "report --data DATA --reports",
    ],
)
def test_no_output_goes_among_the_files_of_any_data_folder(data, tmp_path, line):
    other = shutil.copytree(STORED_RUNS / "format-1", tmp_path / "other")
    (tmp_path / "link").symlink_to(other / "packs" / "any.parquet")
    before = everything_in(other)
    for out in (*(other / name for name in STORED), tmp_path / "link"):
        crescent(*line.replace("DATA", str(data)).split(), out, status=2)
    assert everything_in(other) == before


@pytest.mark.parametrize("line", ["build", "nightly"])
def test_nor_among_those_of_a_folder_that_is_yet_to_be_made(tmp_path, line):
    new = tmp_path / "new"
    refusal = crescent(line, "--data", new, "--reports", new / "packs", status=2)
    assert "among the stored files" in refusal.err
    assert not new.exists()


def test_nor_over_packs_that_lie_on_another_disk(on, data, tmp_path):
    disk = shutil.copytree(STORED_RUNS / "format-1" / "packs", tmp_path / "disk")
    for name in ("easy.parquet", "manifest.json"):
        assert "stored file" in on(data, "export --format csv --out", disk / name, status=2).err


@pytest.mark.parametrize("form", ["schema", "parquet"])
def test_an_export_replaces_an_ordinary_file_and_its_own(on, data, form):
    out = folder_with(data, "deals.parquet") / "deals.parquet"
    for _ in range(2):
        on(data, f"export --format {form} --out", out)
    assert out.read_bytes() != b"mine"


@pytest.mark.parametrize("line", ["report", "nightly", "regrade"])
@pytest.mark.parametrize("name", ["index.html", "summary.json"])
def test_a_report_replaces_no_page_of_the_user(data, tmp_path, line, name):
    own = folder_with(tmp_path / "own", name, "people.svg")
    before = everything_in(tmp_path)
    assert str(own / name) in crescent(line, "--data", data, "--reports", own, status=2).err
    assert everything_in(tmp_path) == before


def test_a_report_replaces_and_deletes_only_its_own_charts(built, tmp_path):
    reports = folder_with(shutil.copytree(built.reports, tmp_path / "reports"), "people.svg")
    shutil.copy(reports / "difficulty.svg", reports / "nights.svg")
    crescent("report", "--data", built.data, "--reports", reports)
    assert (reports / "people.svg").read_text() == "mine"
    assert not (reports / "nights.svg").exists()
    own = folder_with(tmp_path / "own", "difficulty.svg")
    crescent("report", "--data", built.data, "--reports", own, status=2)
    assert everything_in(own) == {own / "difficulty.svg": b"mine"}


def test_a_comparison_replaces_no_file_of_the_user(tmp_path):
    own = folder_with(tmp_path / "own", "compare.json")
    crescent("compare", "-", "--reports", own, stdin=deal(1, 1), status=2)
    assert (own / "compare.json").read_text() == "mine"
