"""No command writes or deletes in a place that is not its own."""

import io
import os
import shutil
import sqlite3
from contextlib import closing, redirect_stderr
from functools import partial
from pathlib import Path

import polars as pl
import pytest

import crescent_core
from crescent_core.deals import deal
from crescent_core.errors import InputError
from pipeline._cli.app import run
from pipeline._export.earlier_export import added_columns
from pipeline._store.guard import replacing_output
from tests.export.exported import EARLIER_OUTPUTS
from tests.releases.cases import Case
from tests.support.commands import Outcome

FIRST_RELEASE = Case.named("format-1/site").path / "data"
STORED = ["packs/easy.parquet", "packs/new.json", "deals/journal.json", "calibration/x", ".lock"]


@pytest.fixture
def data(tmp_path):
    return Case.named("format-2/site").copy_to(tmp_path / "data")


@pytest.fixture
def on(crescent):
    return lambda folder, line, *more, status=0: crescent(line, *more, data=folder, status=status)


def crescent_as_given(*words, status=0):
    """For commands that take no data folder, or name their own."""
    with redirect_stderr(io.StringIO()) as messages:
        assert run(list(map(str, words))) == status, messages.getvalue()
    return Outcome(status, "", messages.getvalue())


def everything_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def folder_with(path, *names):
    for name in names:
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text("mine")
    return path


@pytest.mark.parametrize(
    "line",
    ["withdraw hard:1", "collect few hard:1", "regrade", "verify --repair", "build --deals 1"],
)
def test_a_folder_that_is_not_ours_is_left_as_it_is(on, tmp_path, line):
    own = folder_with(tmp_path / "own", "work/notes.txt")
    before = everything_in(own)
    on(own, line, status=2)
    assert everything_in(own) == before


@pytest.mark.parametrize(
    "name",
    [
        "spare/a",
        ".lock",
        "packs/manifest.json",
        "packs/easy.parquet",
        "packs/notes.txt",
        "work/drafts/notes.txt",
        "work",
    ],
)
def test_a_new_data_folder_takes_over_no_file(on, tmp_path, name):
    own = folder_with(tmp_path / "own", name)
    assert str(own / name) in on(own, "build --regenerate --deals 1", status=2).err
    assert (own / name).read_text() == "mine"


@pytest.mark.parametrize("name", ["deals", "packs", "editions"])
def test_no_data_folder_is_made_around_another(on, tmp_path, name):
    inner = shutil.copytree(FIRST_RELEASE, tmp_path / "outer" / name)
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
    other = shutil.copytree(FIRST_RELEASE, tmp_path / "other")
    (tmp_path / "link").symlink_to(other / "packs" / "any.parquet")
    before = everything_in(other)
    for out in (*(other / name for name in STORED), tmp_path / "link"):
        crescent_as_given(*line.replace("DATA", str(data)).split(), out, status=2)
    assert everything_in(other) == before


@pytest.mark.parametrize("line", ["build", "nightly"])
def test_nor_among_those_of_a_folder_that_is_yet_to_be_made(tmp_path, line):
    new = tmp_path / "new"
    refusal = crescent_as_given(line, "--data", new, "--reports", new / "packs", status=2)
    assert "among the stored files" in refusal.err
    assert not new.exists()


def test_nor_over_packs_that_lie_on_another_disk(on, data, tmp_path):
    disk = shutil.copytree(FIRST_RELEASE / "packs", tmp_path / "disk")
    for name in ("easy.parquet", "manifest.json"):
        on(data, "export --format parquet --out", disk / name, status=2)
    (data / "work").symlink_to(folder_with(tmp_path / "fast", "notes.txt"))
    refusal = on(data, "export --format csv --out", tmp_path / "fast/new.csv", status=2)
    assert "among the stored files" in refusal.err


def test_letter_case_does_not_hide_a_place(on, data):
    assert (
        "among the stored" in on(data, "export --format csv --out", data / "WORK/x", status=2).err
    )


@pytest.mark.parametrize(
    "sign", ["packs/log/1.json", "spare/000001-0.json", "packs/any.parquet", "deals/journal.json"]
)
def test_any_one_sign_makes_a_data_folder(data, tmp_path, sign):
    rest = folder_with(tmp_path / "rest", sign)
    if (data / sign).exists():
        shutil.copy(data / sign, rest / sign)
    assert (
        "among the stored"
        in crescent_as_given("vectors", "--out", rest / "editions/x", status=2).err
    )


def write(kind, data, out, status=0):
    if kind in ("png", "svg"):
        line = f"show any:1 --data {data} --picture"
    elif kind == "vectors":
        line = "vectors --deals 1 --out"
    elif kind == "weights":
        line = "train --batches 1 --out"
    else:
        line = f"export --format {kind} --data {data} --out"
    return crescent_as_given(*line.split(), out, status=status)


KINDS = ["json", "jsonl", "csv", "parquet", "sqlite", "schema", "vectors", "png", "svg"]


@pytest.mark.parametrize("kind", [*KINDS, "weights"])
def test_an_output_replaces_no_file_of_the_user(data, tmp_path, kind):
    out = folder_with(tmp_path, f"out.{kind}") / f"out.{kind}"
    assert f"{out} would be replaced" in write(kind, data, out, status=2).err
    assert out.read_text() == "mine"


@pytest.mark.parametrize("kind", KINDS)
def test_an_output_replaces_an_empty_file_and_its_own_and_keeps_the_mode(data, tmp_path, kind):
    (out := tmp_path / f"out.{kind}").touch(0o600)
    write(kind, data, out)
    written = out.read_bytes()
    write(kind, data, out)
    assert written
    assert (out.read_bytes(), out.stat().st_mode & 0o777) == (written, 0o600)


@pytest.mark.parametrize(
    ("kind", "earlier"),
    [
        *((path.name, path) for path in sorted(EARLIER_OUTPUTS.glob("*/*")) if path.name != "page"),
        ("weights", next(Path(crescent_core.__file__).parent.rglob("weights.npz"))),
    ],
)
def test_an_output_of_any_release_gives_way_to_its_own_kind_alone(tmp_path, kind, earlier):
    out = shutil.copy(earlier, tmp_path / "out")
    for other in {*KINDS, "weights"} - {kind}:
        with pytest.raises(InputError, match="would be replaced"):
            replacing_output(out, other)
    with replacing_output(out, kind) as temporary:
        temporary.write_text("new")
    assert out.read_text() == "new"


def test_a_database_with_a_table_of_the_user_is_kept(data, tmp_path):
    write("sqlite", data, export := tmp_path / "deals.db")
    for out in (export, tmp_path / "players.db"):
        with closing(sqlite3.connect(out)) as database:
            database.execute("CREATE TABLE players (name)")
        before = everything_in(tmp_path)
        assert "would be replaced" in write("sqlite", data, out, status=2).err
        assert everything_in(tmp_path) == before


@pytest.mark.parametrize("table", ["deals", "collections", "meta"])
def test_an_export_with_a_column_of_the_sites_own_is_kept(data, tmp_path, table):
    write("sqlite", data, out := tmp_path / "deals.db")
    with closing(sqlite3.connect(out)) as database:
        database.execute(f"ALTER TABLE {table} ADD COLUMN best")
    assert "a column of your own, best" in write("sqlite", data, out, status=2).err


@pytest.mark.parametrize("earlier", sorted(EARLIER_OUTPUTS.glob("*/sqlite")))
def test_so_is_such_an_export_of_an_earlier_release(data, tmp_path, earlier):
    with closing(sqlite3.connect(out := shutil.copy(earlier, tmp_path))) as database:
        database.execute("ALTER TABLE deals ADD COLUMN best")
    refusal = crescent_as_given(
        "export", "--format", "sqlite", "--data", data, "--out", out, "--renumber", status=2
    )
    assert "a column of your own, best" in refusal.err


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("CREATE TABLE players (name); BEGIN EXCLUSIVE", "database is locked"),
        ("PRAGMA journal_mode = WAL; ANALYZE", "deals.db-wal"),
        ("BEGIN; DELETE FROM meta", "deals.db-journal"),
    ],
)
def test_a_database_that_is_in_use_is_kept(data, tmp_path, monkeypatch, script, cause):
    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, timeout=0))
    write("sqlite", data, out := tmp_path / "deals.db")
    file = out.stat().st_ino
    with closing(sqlite3.connect(out)) as database:
        database.executescript(script)
        assert cause in write("sqlite", data, out, status=2).err
    assert out.stat().st_ino == file


def test_a_database_that_was_in_use_is_replaced_again_and_again(data, tmp_path):
    write("sqlite", data, out := tmp_path / "deals.db")
    for _ in range(2):
        with closing(sqlite3.connect(out)) as database:
            database.executescript("PRAGMA journal_mode = WAL; ANALYZE")
        write("sqlite", data, out)
    with closing(sqlite3.connect(out)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_so_is_a_table_in_another_format_with_such_a_column(data, tmp_path, kind):
    write(kind, data, out := tmp_path / "deals")
    read, save = {
        "csv": (pl.read_csv, partial(pl.DataFrame.write_csv, include_bom=True)),
        "parquet": (pl.read_parquet, pl.DataFrame.write_parquet),
    }[kind]
    save(read(out).with_columns(notes=pl.lit("mine")), out)
    assert "a column of your own, 'notes'" in write(kind, data, out, status=2).err
    assert set(read(out)["notes"]) == {"mine"}


@pytest.mark.parametrize("kind", ["json", "jsonl", "csv", "parquet"])
def test_no_column_of_an_earlier_release_is_taken_for_one(kind):
    earlier = sorted(EARLIER_OUTPUTS.glob(f"*/{kind}"))
    assert earlier and not any(added_columns(path, kind) for path in earlier)


def test_an_output_goes_into_a_pipe(data):
    reading, writing = os.pipe()
    write("schema", data, f"/dev/fd/{writing}")
    os.close(writing)
    with os.fdopen(reading) as pipe:
        assert "Crescent deals" in pipe.read()


@pytest.fixture
def site(on, data, tmp_path):
    on(data, "export --format web --out", tmp_path / "site")
    return tmp_path / "site"


def test_no_output_goes_among_the_files_of_a_web_export(data, site):
    (site / "site.css").write_text("")
    (site.parent / "link").symlink_to(site / "data")
    before, game = everything_in(site), next(site.glob("game-*")).name
    places = ("data/packs/any/0.json", "data/x", "../link/x", "crescent/x", f"{game}/x", "site.css")
    for place in places:
        assert "files of the web export" in write("json", data, site / place, status=2).err
    write("web", data, site / "data/inner", status=2)
    write("svg", data, site / "icon.svg", status=2)
    crescent_as_given("report", "--data", data, "--reports", site, status=2)
    assert everything_in(site) == before
    write("json", data, site / "downloads/deals.json")


def test_no_data_folder_gets_uploaded_with_a_web_export(on, data, site):
    before = everything_in(site)
    for place in (site, site / "data", site / "private/deals"):
        assert "would be uploaded" in on(place, "build --deals 1", status=2).err
    assert everything_in(site) == before
    for out in (site, site.parent / "new"):
        inner = shutil.copytree(data, out / ".hidden/data")
        assert f"{inner} would be uploaded" in write("web", inner, out, status=2).err


@pytest.mark.parametrize("line", ["report", "nightly", "regrade"])
@pytest.mark.parametrize("name", ["index.html", "summary.json"])
def test_a_report_replaces_no_page_of_the_user(data, tmp_path, line, name):
    own = folder_with(tmp_path / "own", name, "people.svg")
    before = everything_in(tmp_path)
    assert (
        str(own / name) in crescent_as_given(line, "--data", data, "--reports", own, status=2).err
    )
    assert everything_in(tmp_path) == before


def test_a_report_replaces_and_deletes_only_its_own_charts(built, tmp_path):
    reports = folder_with(shutil.copytree(built.reports, tmp_path / "reports"), "people.svg")
    shutil.copy(reports / "difficulty.svg", reports / "nights.svg")
    crescent_as_given("report", "--data", built.data, "--reports", reports)
    assert (reports / "people.svg").read_text() == "mine"
    assert not (reports / "nights.svg").exists()
    own = folder_with(tmp_path / "own", "difficulty.svg")
    crescent_as_given("report", "--data", built.data, "--reports", own, status=2)
    assert everything_in(own) == {own / "difficulty.svg": b"mine"}


def test_a_comparison_replaces_no_file_of_the_user(tmp_path):
    own = folder_with(tmp_path / "own", "compare.json")
    (tmp_path / "board").write_text(deal(1, 1))
    crescent_as_given("compare", tmp_path / "board", "--reports", own, status=2)
    assert (own / "compare.json").read_text() == "mine"
