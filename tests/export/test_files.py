import csv
import errno
import json
import shutil
import sqlite3
from contextlib import closing
from itertools import islice

import jsonschema
import polars as pl
import pytest

from crescent_core.deals import deal
from pipeline._export.selection import Selection, export_columns
from pipeline._grading.calibration import NEWEST_GRADER
from pipeline._grading.levels import LEVELS, PACKS
from pipeline._input import read_deals
from pipeline._store.store import Store
from tests.cli.running import crescent
from tests.export.exported import FORMATS, NAMES, contents, read_json, read_rows

CONTRACT_COLUMNS = [
    *("id", "pack", "position", "board", "redeals", "verdict", "level", "difficulty", "solution"),
    *("hint_won", "random_games", "random_wins"),
]


@pytest.fixture(scope="module")
def stored(grown):
    return [row for pack in PACKS for row in Store(grown).pack_rows(pack)]


def in_contract(rows):
    return [[row[column] for column in CONTRACT_COLUMNS] for row in rows]


def test_json_lines_hold_the_packs(export, stored, grown):
    rows = read_rows(export("jsonl"))
    assert in_contract(rows) == in_contract(stored)
    assert {row["hint_version"] for row in rows} == {Store(grown).manifest.hint_version}


def test_json_holds_the_packs_and_fits_its_schema(export, stored):
    schema = read_json(export("schema"))
    document = read_json(export("json", "--calendar", "2027-01-01"))
    assert in_contract(document["deals"]) == in_contract(stored)
    jsonschema.validate(document, schema)
    jsonschema.validate(read_json(export("json", "--no-solutions")), schema)
    jsonschema.validate(read_json(export("web") / "data/packs/any/0.json"), schema)
    first = document["deals"][0]
    described = schema["$defs"]["deal"]["properties"]
    assert described.keys() == export_columns(NEWEST_GRADER, rated=True).keys()
    assert schema["$defs"]["pack"]["enum"] == list(PACKS)
    assert described["level"]["enum"] == [*LEVELS, None]
    for damage in (
        {"board": first["board"][2:]},
        {"level": None},
        {"pack": None},
        {"solution": "17>A"},
    ):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate({**document, "deals": [first | damage]}, schema)


def test_sqlite_holds_the_packs(export, stored):
    with closing(sqlite3.connect(export("sqlite"))) as database:
        database.row_factory = sqlite3.Row
        assert in_contract(database.execute("SELECT * FROM deals")) == in_contract(stored)
        assert dict(database.execute("SELECT * FROM meta").fetchall())["format_version"] == 1


@pytest.mark.parametrize("form", [*FORMATS, "parquet"])
def test_every_export_tells_aimed_deals_from_plain(export, built, form):
    path = export(form, data=built.data)
    if form == "sqlite":
        with closing(sqlite3.connect(path)) as database:
            table = pl.read_database("SELECT id, aim FROM deals", database)
    elif form in ("json", "web"):
        files = [path] if form == "json" else path.glob("data/packs/*/*.json")
        table = pl.DataFrame([deal for file in files for deal in read_json(file)["deals"]])
    else:
        table = {"jsonl": pl.read_ndjson, "csv": pl.read_csv, "parquet": pl.read_parquet}[form](
            path
        )
    rows = Store(built.data).scan_packs().collect()
    assert dict(table.select("id", "aim").rows()) == dict(rows.select("id", "aim").rows())
    assert rows["aim"].is_null().to_list() == (rows["pack"] == "any").to_list()


def test_an_older_graders_export_has_no_aim():
    assert "aim" not in export_columns(1, rated=True) | export_columns(2, rated=True)


def test_no_csv_cell_turns_into_a_formula_and_no_id_or_name_into_a_number(export, stored):
    path = export("csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbfid,")
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["solution"] or None for row in rows] == [row["solution"] for row in stored]
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
    assert all(row["id"].startswith("d") for row in rows)
    names = {row["name"] for row in rows} - {""}
    assert len(names) > len(NAMES) // 2
    assert names <= {"'=1+1", "'007", "Вечер, тихий", "'@home", "''90s", "'-5"}


def test_a_name_stays_text_whatever_a_spreadsheet_splits_on(export, data_copy):
    names = ["a;=4+4", 'b;"=1;', "c| @x", "d;'-1", "e, f; g - h"]
    rows = [
        {"name": name, "board": deal(99, n, difficulty=25)} for n, name in enumerate(names * 3, 1)
    ]
    lines = "\n".join(map(json.dumps, rows))
    crescent("import", "-", "--data", data_copy, "--jobs", 1, "--publish", stdin=lines)
    path = export("csv", data=data_copy)
    lines = path.read_text("utf-8-sig").splitlines()
    for separator in ",;|\t":
        cells = [cell for row in csv.reader(lines, delimiter=separator) for cell in row]
        assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@"))]
    assert '"e, f; g - h"' in "".join(lines)
    assert {deal.name for deal in read_deals(path).deals} >= set(names)


def test_sqlite_has_the_keys_and_types_that_room_asks_for(export, data_copy):
    for name in ("one", "two"):
        crescent("collect", name, "easy:1", "--data", data_copy)
    path = export("sqlite", "--pack", "all", "--collection", "all", data=data_copy)
    with closing(sqlite3.connect(path)) as database:
        for table in ("deals", "collections", "meta"):
            query = 'SELECT type, "notnull", pk FROM pragma_table_info(?)'
            columns = database.execute(query, [table]).fetchall()
            assert [not_null for _, not_null, is_key in columns if is_key] == [1]
            assert {kind for kind, _, _ in columns} <= {"TEXT", "INTEGER", "REAL", "BLOB"}
        counts = database.execute("SELECT count(DISTINCT row_id), count(DISTINCT id) FROM deals")
        assert counts.fetchone() == (42, 40)


@pytest.mark.parametrize("form", [*FORMATS, "data folder"])
def test_our_reader_takes_every_export(export, stored, grown, form):
    path = export(form, "--calendar", "2027-01-01") if form in FORMATS else grown
    reading = read_deals(path, need_level=True)
    assert [(deal.board, deal.name, deal.level, deal.redeals) for deal in reading.deals] == [
        (row["board"], row["name"] or row["id"], row["pack"], 4) for row in stored
    ]
    assert reading.notes == []


@pytest.mark.parametrize("form", FORMATS)
def test_the_same_packs_give_the_same_bytes_even_without_shards(export, grown, tmp_path, form):
    shutil.copytree(grown / "packs", tmp_path / "clone" / "packs")
    options = ("--order", "difficulty", "--calendar", "2027-01-01")
    first, second = export(form, *options), export(form, *options, data=tmp_path / "clone")
    assert contents(first) == contents(second)


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("has_older", [True, False])
def test_a_full_disk_leaves_things_as_they_were(
    export, grown, tmp_path, monkeypatch, form, has_older
):
    out = export(form, "--limit", 1) if has_older else tmp_path / "new"
    before = contents(tmp_path), sorted(tmp_path.rglob("*"))
    rows_of = Selection.rows_of

    def until_full(selection, pack):
        yield from islice(rows_of(selection, pack), 2)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Selection, "rows_of", until_full)
    outcome = crescent("export", "--data", grown, "--format", form, "--out", out, status=1)
    assert outcome.err == f"Error: {out}: No space left on device\n"
    assert (contents(tmp_path), sorted(tmp_path.rglob("*"))) == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--out", "."], "is a folder"),
        (["--out", "data/packs/manifest.json"], "among the stored files"),
        (["--out", "data/imports/import-1.json"], "among the stored files"),
        (["--out", "data/editions/1/manifest.json"], "among the stored files"),
        (["--out", "data/calibration/redeals-4.json"], "among the stored files"),
        (["--out", "data/.staging/packs/manifest.json"], "among the stored files"),
        (["--out", "data/packs/../.lock"], "among the stored files"),
        (["--out", "x", "--data", "data/packs"], "give --data data\n"),
        (["--out", "-"], "not -"),
        (["--out", "x", "--pack", "tricky"], "not 'tricky'"),
        (
            ["--out", "x", "--pack", "any", "--calendar", "2027-01-01"],
            "a calendar needs easy, medium or hard deals",
        ),
        (["--out", "x", "--calendar", "2027-02-30"], "--calendar"),
        (["--out", "x", "--data", "nowhere"], "nowhere holds no packs"),
    ],
)
def test_bad_usage_writes_nothing(data_copy, monkeypatch, options, cause):
    monkeypatch.chdir(data_copy.parent)
    before = contents(data_copy.parent)
    assert cause in crescent("export", "--format", "json", *options, status=2).err
    assert contents(data_copy.parent) == before
