"""Collections and withdrawn deals in the exports."""

import csv
import sqlite3
from contextlib import closing
from pathlib import Path

import jsonschema
import pytest

from pipeline._export import web_data
from pipeline._input import read_deals
from tests.catalog.designed import collect, column, find, withdraw, write_designed
from tests.cli.running import crescent
from tests.export.exported import FORMATS, contents, read_json, read_rows

NAME = "=../<b>Низ"


@pytest.fixture
def data(tmp_path):
    """The collection's first deal is in no pack, its second in `any`, its third in `easy`."""
    data = write_designed(tmp_path / "data")
    collect(data, NAME, "difficulty <= 2", "--title", "Low", "--title-ru", "Низ")
    return data


@pytest.fixture
def export(data, tmp_path):
    def export(form, *options):
        crescent("export", "--data", data, "--format", form, "--out", tmp_path / form, *options)
        return tmp_path / form

    return export


@pytest.mark.parametrize("form", FORMATS)
def test_a_collection_goes_out_alone_and_reads_back(data, export, form):
    boards = column(find(data, "--order", "difficulty", "--limit", 3), "board")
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
    with export("csv", *options).open(encoding="utf-8-sig", newline="") as stream:
        assert set(column(csv.DictReader(stream), "collection")) == {"", f"'{NAME}"}


def test_a_limit_takes_the_first_steps(export):
    document = read_json(export("json", "--collection", NAME, "--limit", 2))
    assert column(document["deals"], "difficulty") == [0.5, 1]
    assert (document["packs"], document["collections"][0]["count"]) == ({}, 2)


def test_an_export_without_collections_passes_the_first_releases_schema(data, export, built):
    withdraw(data, column(find(data, "--limit", 1), "id"))
    schema = read_json(Path(__file__).with_name("release-1.schema.json"))
    for folder in (data, built.data):
        options = ("--data", folder, "--limit", 3)
        jsonschema.validate(read_json(export("json", *options)), schema)
        jsonschema.validate(read_json(export("web", *options) / "data/packs/any/0.json"), schema)


@pytest.mark.parametrize("form", FORMATS)
def test_nothing_of_a_withdrawn_deal_goes_out(data, export, form):
    (gone,) = find(data, "--where", "difficulty = 2")
    withdraw(data, [gone["id"]])
    out = export(form, "--pack", "all", "--collection", NAME, "--calendar", "2027-01-01")
    written = b"".join(contents(out).values())
    assert gone["id"].encode() not in written
    assert gone["board"].encode() not in written


def test_the_game_can_look_up_every_deal_around_the_gaps(data, export, monkeypatch):
    monkeypatch.setattr(web_data, "_CHUNK_SIZE", 2)
    options = ("--pack", "easy", "--collection", NAME)
    before = read_rows(export("jsonl", *options))
    gone = column(find(data, "--where", "pack = 'easy' AND position IN (2, 3, 4, 22)"), "id")
    withdraw(data, gone)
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


def test_a_short_pack_and_a_wrong_collection_are_told_of(data, tmp_path):
    command = ("export", "--data", data, "--format", "json", "--out", tmp_path / "out")
    warnings = [
        line for line in crescent(*command, "--limit", 23).err.splitlines() if "Warn" in line
    ]
    assert warnings == ["Warning: easy has only 22 deals to export, fewer than --limit 23."]
    assert f"It has {NAME!r}" in crescent(*command, "--collection", "x", status=2).err


def test_the_game_may_send_results_only_where_it_is_told_to(export):
    site = export("web", "--limit", 1, "--results-url", "https://example.org:8443/log?site=1")
    assert read_json(site / "data/index.json")["results_url"].endswith("/log?site=1")
    assert "connect-src 'self' https://example.org:8443\"" in (site / "index.html").read_text()
    site = export("web", "--limit", 1, "--results-url", "")
    assert read_json(site / "data/index.json")["results_url"] is None
    assert "connect-src" not in (site / "index.html").read_text()
