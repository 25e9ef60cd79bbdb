import csv
import errno
import json
import shutil
import sqlite3
from contextlib import closing
from itertools import islice

import jsonschema
import pytest

import pipeline
from crescent_core.deals import deal
from pipeline._export import selection
from pipeline._grading.levels import LEVELS, PACKS
from pipeline._input import read_deals
from tests.export.exported import FORMATS, NAMES, contents, read_json, read_rows

STORED = [
    *("id", "pack", "position", "board", "redeals", "verdict", "level", "difficulty", "solution"),
    *("hint_won", "random_games", "random_wins", "aim", "puzzle", "grader_version"),
]


@pytest.fixture(scope="module")
def stored(grown):
    return [row for pack in PACKS for row in pipeline.read_pack(pack, grown)]


def as_text(value):
    return None if value is None else str(value).lower()


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_holds_the_packs(export, stored, monkeypatch, form):
    monkeypatch.setattr(selection, "_ROWS_AT_ONCE", 7)
    rows = read_rows(export(form), form)
    if form == "web":
        rows.sort(key=lambda row: PACKS.index(row["pack"]))
    read = as_text if form == "csv" else lambda value: value
    for name in STORED:
        assert [read(row[name]) for row in rows] == [read(row[name]) for row in stored]
    if form in ("jsonl", "csv", "parquet"):
        versions = ["format_version", "hint_version", "hint_owner", "hint_fingerprint"]
        assert list(rows[0])[-5:] == [*versions, "grader_version"]
        assert [read(rows[0][name]) for name in versions] == [*map(read, (1, 1, "crescent", None))]


@pytest.mark.parametrize("form", FORMATS)
def test_an_export_may_have_no_deals(export, form):
    assert read_rows(export(form, "--collection", "all"), form) == []


def test_packs_limit_and_solutions_can_be_chosen(export):
    options = ("--pack", "any", "--pack", "Easy,easy", "--limit", 2, "--no-solutions")
    rows = read_rows(export("parquet", *options), "parquet")
    assert [(row["pack"], row["position"], row["solution"]) for row in rows] == [
        (pack, position, None) for pack in ("easy", "any") for position in (1, 2)
    ]


def test_json_fits_its_schema(export, crescent):
    schema = read_json(export("schema"))
    export("jsonl", "--calendar", "2027-01-01")
    crescent("withdraw 2027-01-02")
    document = read_json(export("json"))
    jsonschema.validate(document, schema)
    jsonschema.validate(read_json(export("json", "--no-solutions", "--limit", 1)), schema)
    jsonschema.validate(read_json(export("web") / "data/packs/any/0.json"), schema)
    first = document["deals"][0]
    described = schema["$defs"]["deal"]["properties"]
    assert described.keys() == {*first, "plays", "wins", "rating", "low", "high"}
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


def test_no_csv_cell_turns_into_a_formula_and_no_id_or_name_into_a_number(export):
    path = export("csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbfid,")
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
    assert all(row["id"].startswith("d") for row in rows)
    names = {row["name"] for row in rows} - {""}
    assert len(names) > len(NAMES) // 2
    assert names <= {"'=1+1", "'007", "Вечер, тихий", "'@home", "''90s", "'-5"}


def test_a_name_stays_text_whatever_a_spreadsheet_splits_on(export, crescent, tmp_path):
    names = ["a;=4+4", 'b;"=1;', "c| @x", "d;'-1", "e, f; g - h"]
    rows = [
        {"name": name, "board": deal(98, n, difficulty=25)} for n, name in enumerate(names * 2, 1)
    ]
    (tmp_path / "named.jsonl").write_text("\n".join(map(json.dumps, rows)))
    crescent("import --publish", tmp_path / "named.jsonl")
    path = export("csv")
    lines = path.read_text("utf-8-sig").splitlines()
    for separator in ",;|\t":
        cells = [cell for row in csv.reader(lines, delimiter=separator) for cell in row]
        assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@"))]
    assert '"e, f; g - h"' in "".join(lines)
    assert {deal.name for deal in read_deals(path).deals} >= set(names)


def test_sqlite_has_the_keys_and_types_that_room_asks_for(export, crescent, stored):
    for name in ("one", "two"):
        crescent("collect", name, "easy:1")
    path = export("sqlite", "--pack", "all", "--collection", "all")
    with closing(sqlite3.connect(path)) as database:
        for table in ("deals", "collections", "meta"):
            query = 'SELECT type, "notnull", pk FROM pragma_table_info(?)'
            columns = database.execute(query, [table]).fetchall()
            assert [not_null for _, not_null, is_key in columns if is_key] == [1]
            assert {kind for kind, _, _ in columns} <= {"TEXT", "INTEGER", "REAL", "BLOB"}
        counts = database.execute("SELECT count(DISTINCT row_id), count(DISTINCT id) FROM deals")
        assert counts.fetchone() == (len(stored) + 2, len(stored))
        assert dict(database.execute("SELECT * FROM meta"))["format_version"] == 1


@pytest.mark.parametrize("form", [*FORMATS, "data folder"])
def test_our_reader_takes_every_export(export, stored, grown, form):
    path = export(form, "--calendar", "2027-01-01") if form in FORMATS else grown
    reading = read_deals(path, need_level=True)
    assert [(deal.board, deal.name, deal.level, deal.redeals) for deal in reading.deals] == [
        (row["board"], row["name"] or row["id"], row["pack"], 4) for row in stored
    ]
    assert reading.notes == []


@pytest.mark.parametrize("form", FORMATS)
def test_the_same_packs_give_the_same_bytes(export, grown, tmp_path, form):
    shutil.copytree(grown / "packs", tmp_path / "clone" / "packs")
    options = ("--order", "difficulty", "--calendar", "2027-01-01")
    first, second = export(form, *options), export(form, *options, data=tmp_path / "clone")
    assert contents(first) == contents(second)


@pytest.mark.parametrize(
    ("form", "has_older"), [*((form, True) for form in FORMATS), ("csv", False), ("web", False)]
)
def test_a_full_disk_leaves_things_as_they_were(
    export, crescent, tmp_path, monkeypatch, form, has_older
):
    older = export(form, "--limit", 1)
    out = older if has_older else tmp_path / "new"
    before = contents(tmp_path), sorted(tmp_path.rglob("*"))
    parts = selection.Selection.parts

    def until_full(chosen):
        yield from islice(parts(chosen), 2)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(selection, "_ROWS_AT_ONCE", 7)
    monkeypatch.setattr(selection.Selection, "parts", until_full)
    outcome = crescent("export", "--format", form, "--out", out, status=1)
    assert outcome.err == f"Error: {out}: No space left on device\n"
    assert (contents(tmp_path), sorted(tmp_path.rglob("*"))) == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--out", "."], "is a folder"),
        (["--out", "data/packs/manifest.json"], "among the stored files"),
        (["--out", "data/editions/1/manifest.json"], "among the stored files"),
        (["--out", "data/spare/x.json"], "among the stored files"),
        (["--out", "data/packs/../.lock"], "among the stored files"),
        (["--out", "x", "--data", "data/packs"], "give --data data\n"),
        (["--out", "-"], "--out takes the name"),
        (["--out", "x", "--pack", "tricky"], "not 'tricky'"),
        (["--out", "x", "--calendar", "2027-02-30"], "--calendar"),
        (["--out", "x", "--data", "nowhere"], "nowhere holds no packs"),
    ],
)
def test_bad_usage_writes_nothing(crescent, data, monkeypatch, options, cause):
    monkeypatch.chdir(data.parent)
    before = contents(data.parent)
    assert cause in crescent("export", "--format", "json", *options, status=2).err
    assert contents(data.parent) == before
