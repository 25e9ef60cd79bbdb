"""Collections and withdrawn deals in the exports."""

import sqlite3
from contextlib import closing
from pathlib import Path

import jsonschema
import pytest

from pipeline._export import web_data
from pipeline._input import read_deals
from tests.catalog.designed import collect, column, find, write_designed
from tests.export.exported import FORMATS, read_json, read_rows

NAME = "=../<b>Низ"


@pytest.fixture
def data(tmp_path):
    return write_designed(tmp_path / "data")


@pytest.fixture(autouse=True)
def _collection(crescent):
    """Its first deal is in no pack, its second in `any`, its third in `easy`."""
    collect(crescent, NAME, "difficulty <= 2", "--title", "Low", "--title-ru", "Низ")


@pytest.mark.parametrize("form", FORMATS)
def test_a_collection_goes_out_alone_and_reads_back(crescent, export, form):
    boards = column(find(crescent, "--order", "difficulty", "--limit", 3), "board")
    assert [deal.board for deal in read_deals(export(form, "--collection", NAME)).deals] == boards


def test_a_collection_is_numbered_from_1_beside_the_packs(export):
    options = ("--collection", NAME, "--pack", "easy", "--order", "difficulty")
    document = read_json(export("json", *options, "--no-solutions", "--calendar", "2027-01-01"))
    jsonschema.validate(document, read_json(export("schema")))
    assert document["packs"] == {"easy": 22}
    assert document["collections"] == [
        {"name": NAME, "title_en": "Low", "title_ru": "Низ", "count": 3}
    ]
    places = [(r["collection"], r["number"], r["pack"], r["position"]) for r in document["deals"]]
    assert places[0] == (None, 1, "easy", 22)
    assert places[22:] == [(NAME, 1, None, None), (NAME, 2, "any", 25), (NAME, 3, "easy", 22)]
    assert document["deals"][-1].items() >= {"solution": None, "solution_moves": 100}.items()

    with closing(sqlite3.connect(export("sqlite", *options))) as database:
        query = "SELECT collection, number, pack, position FROM deals"
        assert database.execute(query).fetchall() == places
        assert database.execute("SELECT * FROM collections").fetchall() == [(NAME, "Low", "Низ", 3)]
    rows = read_rows(export("csv", *options), "csv")
    assert set(column(rows, "collection")) == {
        None,
        f"'{NAME}",
    }


def test_a_limit_takes_the_first_steps(export):
    document = read_json(export("json", "--collection", NAME, "--limit", 2))
    assert column(document["deals"], "difficulty") == [0.5, 1]
    assert (document["packs"], document["collections"][0]["count"]) == ({}, 2)


def test_an_export_without_collections_passes_the_first_releases_schema(export):
    schema = read_json(Path(__file__).with_name("release-1.schema.json"))
    jsonschema.validate(read_json(export("json", "--limit", 3)), schema)
    jsonschema.validate(read_json(export("web", "--limit", 3) / "data/packs/any/0.json"), schema)


def test_the_game_can_look_up_every_deal_around_the_gaps(crescent, export, monkeypatch):
    monkeypatch.setattr(web_data, "_CHUNK_SIZE", 2)
    options = ("--pack", "easy", "--collection", NAME)
    before = read_rows(export("jsonl", *options))
    gone = column(find(crescent, "--where", "pack = 'easy' AND position IN (2, 3, 4, 22)"), "id")
    crescent("withdraw", *gone)
    rows = read_rows(export("jsonl", *options))
    assert rows == [row for row in before if row["id"] not in gone]

    files = export("web", *options) / "data"
    index = read_json(files / "index.json")
    (collection,) = index["collections"]
    assert (index["packs"], collection["count"]) == ({"easy": 18}, 2)
    assert index["gaps"] == {"easy": [[2, 4], [22, 22]], collection["key"]: [[3, 3]]}
    assert read_json(files / "packs/easy/1.json")["deals"] == []
    for row in rows:
        key, number = read_json(files / "ids/d.json")["deals"][row["id"]]
        chunk = read_json(files / "packs" / key / f"{(number - 1) // 2}.json")["deals"]
        assert (row["id"], row["number"]) in [(deal["id"], deal["number"]) for deal in chunk]


def test_a_wrong_collection_is_answered_with_the_right_ones(crescent, tmp_path):
    said = crescent("export --format json --collection x --out", tmp_path / "out", status=2).err
    assert f"It has {NAME!r}" in said
