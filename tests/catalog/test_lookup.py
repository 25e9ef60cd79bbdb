import shutil

import pytest

from crescent_core import InputError
from pipeline._catalog import lookup
from pipeline._catalog.lineup import Lineup
from pipeline._catalog.numbering import exported_number
from pipeline._input.references import read_reference
from pipeline._store.store import Store
from tests.catalog.designed import collect, find, withdraw
from tests.cli.running import crescent
from tests.export.exported import read_rows


def find_deal(store, text, lineup=None):
    return lookup.find_deal(store, read_reference(text), lineup or Lineup())


@pytest.mark.parametrize("order", ["position", "difficulty"])
@pytest.mark.parametrize("limit", [None, 5])
def test_a_place_means_the_number_that_the_export_gave(data, tmp_path, order, limit):
    withdraw(data, [find_deal(Store(data), "hard:2")["id"]])
    options = ("--order", order, *(("--limit", limit) if limit else ()), "--pack", "hard,any")
    crescent("export", "--data", data, "--format", "jsonl", "--out", tmp_path / "out", *options)
    store, lineup = Store(data), Lineup(order=order, limit=limit)
    for row in read_rows(tmp_path / "out"):
        assert find_deal(store, f"{row['pack']}:{row['number']}", lineup)["id"] == row["id"]
        assert exported_number(store, row, lineup) == row["number"]


def test_a_deal_that_only_a_collection_holds_is_found(data):
    collect(data, "low", "difficulty <= 1")
    (row,) = find(data, "--where", "difficulty < 1")
    shutil.rmtree(data / "deals")
    for text in ("Low:1", row["id"], "#collection=low&number=1"):
        assert find_deal(Store(data), text) | {"withdrawn": False} == row
    assert find_deal(Store(data), "low:2") == find_deal(Store(data), "any:25")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hard:0", "counted from 1"),
        ("hard:26", "the hard pack has 25 deals"),
        ("low:3", "that collection has 2 deals"),
        ("high:1", "It has easy, medium, hard, any, low"),
        ("283", "a place such as hard:283"),
        ("d" + "0" * 20, "no deal with the id"),
    ],
)
def test_a_wrong_reference_is_explained(data, text, cause):
    collect(data, "low", "difficulty <= 1")
    with pytest.raises(InputError, match=cause):
        find_deal(Store(data), text)
