import shutil

import pytest

from crescent_core.deals import deal
from tests.catalog.designed import collect, column, find, withdraw
from tests.cli.running import crescent
from tests.export.exported import contents


def listed(data, *name):
    return crescent("collect", *name, "--list", "--json", "--data", data).rows


def test_a_collection_is_made_extended_retitled_and_removed(data):
    collect(data, "Top", "difficulty >= 99", "--title-ru", "Вершина")
    assert listed(data) == [
        {"name": "Top", "title_en": "Вершина", "title_ru": "Вершина", "count": 3}
    ]
    assert "is step 1" in collect(data, "top", "difficulty IN (0.5, 99)", "--append").err
    crescent("collect", "TOP", "--title", "The top", "--data", data)
    assert listed(data) == [
        {"name": "Top", "title_en": "The top", "title_ru": "Вершина", "count": 4}
    ]
    assert [(row["step"], row["difficulty"], row["pack"]) for row in listed(data, "top")] == [
        *((1, 99, "hard"), (2, 99.5, "hard"), (3, 100, "hard"), (4, 0.5, None))
    ]
    assert "Вершина" in crescent("collect", "--data", data).out
    crescent("collect", "top", "--remove", "--data", data)
    assert listed(data) == []


def test_steps_move_only_on_request(data):
    for _ in range(2):
        collect(data, "top", "difficulty >= 99")
    assert "--append" in collect(data, "top", "difficulty >= 98", status=2).err
    assert len(listed(data, "top")) == 3
    collect(data, "top", "difficulty >= 98", "--replace")
    assert listed(data, "top")[0]["difficulty"] == 98


def test_deals_can_be_picked_by_hand(data):
    deal_id = find(data, "--where", "difficulty = 0.5")[0]["id"]
    crescent("collect", "picks", "hard:2", deal_id, deal(0, 100), "--data", data)
    crescent("collect", "picks", "-", "--append", "--data", data, stdin="easy:1\n\nhard:1\n")
    assert column(listed(data, "picks"), "difficulty") == [99, 0.5, 1, 30, 100]


def test_the_table_of_find_is_not_taken_for_deals(data):
    table = crescent("find", "--data", data, "--limit", 2).out
    assert "--json" in crescent("collect", "x", "-", "--data", data, stdin=table, status=2).err


def test_a_collection_outlives_the_shards(data):
    collect(data, "low", "difficulty <= 1")
    before = find(data, "--where", "difficulty <= 1"), listed(data, "low")
    shutil.rmtree(data / "deals")
    assert (find(data, "--where", "difficulty <= 1"), listed(data, "low")) == before
    collect(data, "lowest", "difficulty < 1")
    assert listed(data, "lowest") == listed(data, "low")[:1]


def test_a_collection_of_real_deals_passes_verify_and_outlives_regrade(data_copy):
    collect(data_copy, "lost", "NOT hint_won")
    before = column(listed(data_copy, "lost"), "id")
    shutil.rmtree(data_copy / "deals")
    crescent("regrade", "--data", data_copy, "--reports", data_copy.parent, "--jobs", 1)
    crescent("verify", "--data", data_copy, "--jobs", 1)
    assert column(listed(data_copy, "lost"), "id") == before


def test_a_name_is_never_a_path(data, tmp_path):
    collect(data, "../../<b>out", "difficulty = 1")
    assert column(listed(data), "name") == ["../../<b>out"]
    assert not [path for path in tmp_path.rglob("*") if "out" in path.name]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Hard", "hard:2"], "name of a pack"),
        ([" ", "hard:2"], "1 to 100 characters"),
        (["a\x1bb", "hard:2"], "control characters"),
        (["x", "hard:2", "--title", "t" * 101], "1 to 100 characters"),
        (["x", "hard:2", deal(77)], "crescent import"),
        (["x", "hard:1"], "is withdrawn"),
        (["x", f"#board={deal(0, 2)}&redeals=3"], "has 3 redeals"),
        (["x", "hard:2", "--append"], "has no collection 'x'"),
        (["x", "--remove"], "has no collection 'x'"),
        (["x", "hard:2", "--remove"], "one thing at a time"),
        (["x", "--replace"], "then a FILE"),
    ],
)
def test_wrong_input_changes_nothing(data, arguments, cause):
    withdraw(data, column(find(data, "--limit", 1), "id"))
    before = contents(data / "packs")
    assert cause in crescent("collect", *arguments, "--data", data, status=2).err
    assert contents(data / "packs") == before
