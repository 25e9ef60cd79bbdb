import re
import shutil

import pytest

from pipeline._catalog import stored_deals
from pipeline._catalog.search import Query, Search
from pipeline._grading.levels import PACKS
from pipeline._input import read_deals
from pipeline._store.store import Store
from tests.catalog.designed import ODD_NAME, column, find, withdraw
from tests.cli.running import crescent
from tests.export.exported import read_rows


def test_every_stored_deal_comes_once_with_its_place(data, monkeypatch):
    monkeypatch.setattr(stored_deals, "_ROWS_AT_ONCE", 40)
    found = find(data)
    assert column(found, "number") == [*range(1, 101), 1, 2, 3, 1, 2]
    for pack in PACKS:
        published = [row | {"withdrawn": False} for row in Store(data).pack_rows(pack)]
        assert [row for row in found if row["pack"] == pack] == published
    assert column(found[-3:], "position") == [None] * 3


def test_filter_order_and_limit(data):
    found = find(data, "--where", "pack = 'hard'", "--order", "-difficulty", "--limit", 4)
    assert column(found, "difficulty") == [100, 99.5, 99, 98]
    found = find(data, "--order", "solution_moves desc, difficulty", "--limit", 5)
    assert column(found, "difficulty") == [0.5, 70.5, 99.5, 3, 10]
    for order in ("difficulty", "-difficulty"):
        assert column(find(data, "--order", order)[-2:], "verdict") == ["unknown", "unwinnable"]


def test_a_table_sorted_by_a_text_is_cut_and_still_counts_every_match(data):
    search = Search(Store(data), Query(order="board"), most=3)
    assert search.matches == 105
    assert next(search.parts)["board"].to_list() == sorted(column(find(data), "board"))[:3]


def test_a_ramp_rises_over_the_won_deals_that_match(data):
    assert column(find(data, "--ramp", 3), "difficulty") == [0.5, 50, 100]
    found = find(data, "--ramp", 4, "--where", "difficulty BETWEEN 10 AND 40")
    assert column(found, "difficulty") == [10, 20, 30, 40]
    assert len(find(data, "--ramp", 105)) == 103


def test_withdrawn_deals_are_left_out_unless_asked_for(data):
    first, second = column(find(data, "--limit", 2), "id")
    withdraw(data, [first])
    assert column(find(data, "--limit", 1), "id") == [second]
    assert column(find(data, "--limit", 2, "--withdrawn"), "withdrawn") == [True, False]
    assert column(find(data, "--where", "withdrawn"), "id") == [first]


@pytest.mark.parametrize(
    ("options", "told"),
    [
        (["--where", "difficulty > 97", "--limit", 12], "Only 4 of the 105 .* about 210 more"),
        (["--where", "difficulty > 97", "--ramp", 8], "about 100 more"),
        (["--where", "difficulty > 100", "--limit", 6], "None of the 105 .* about 210 more"),
    ],
)
def test_too_few_deals_get_an_estimate(data, options, told):
    assert re.search(told, crescent("find", "--data", data, *options).err)


def test_packs_alone_are_enough(data):
    published = find(data, "--where", "pack IS NOT NULL")
    shutil.rmtree(data / "deals")
    outcome = crescent("find", "--data", data, "--json")
    assert outcome.rows == published
    assert "only the packs" in outcome.err


def test_names_stay_text_and_the_lines_read_back(data, tmp_path):
    options = ("find", "--data", data, "--where", "name IS NOT NULL")
    head, line = crescent(*options).out.splitlines()
    assert head.split()[-2:] == ["aim", "name"]
    assert line.endswith("[red]Вечер\\x1b[2J\\x9b")
    lines = crescent(*options, "--json")
    assert lines.out.isascii()
    assert column(lines.rows, "name") == [ODD_NAME]
    (tmp_path / "all").write_text(crescent("find", "--data", data, "--json").out)
    boards = [deal.board for deal in read_deals(tmp_path / "all").deals]
    assert boards == column(find(data), "board")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--where", "moves < 9"], "The columns are id, pack, position, board"),
        (["--where", "CAST(id AS int) > 1"], "--where: "),
        (["--ramp", 5, "--limit", 4], "--limit"),
    ],
)
def test_wrong_input_gets_one_message(data, options, cause):
    outcome = crescent("find", "--data", data, *options, status=2)
    assert (cause in outcome.err, outcome.out) == (True, "")


@pytest.mark.parametrize("damage", [lambda old: old[:99], lambda old: old[:9] + b"?" + old[10:]])
def test_a_damaged_shard_is_not_blamed_on_the_condition(data, damage):
    shard = next(data.glob("deals/seed-1/*.parquet"))
    shard.write_bytes(damage(shard.read_bytes()))
    err = crescent("find", "--data", data, "--where", "id > 'd'", status=1).err
    assert shard.name in err


def test_kept_ratings_reach_find_show_and_the_exports(data, tmp_path):
    first, second = column(find(data, "--limit", 2), "id")
    games = [
        f"p{n},{deal},{n < wins}" for deal, wins in ((first, 9), (second, 1)) for n in range(10)
    ]
    log = "\n".join(["player,deal,won", *games])
    rated = crescent("rate", "-", "--data", data, "--keep", "--json", stdin=log).rows
    keys = ("id", "plays", "wins", "rating", "low", "high")
    expected = sorted(([row[key] for key in keys] for row in rated), key=lambda row: row[3])
    crescent("export", "--data", data, "--format", "jsonl", "--out", tmp_path / "out")
    exported = read_rows(tmp_path / "out")
    found = find(data, "--where", "plays >= 10", "--order", "rating")
    assert [[row[key] for key in keys] for row in found] == expected
    assert sorted([row[key] for key in keys] for row in exported if row["plays"]) == sorted(
        expected
    )
    assert exported[0]["rating"] is None
    assert "Real players won 9 of 10 first games" in crescent("show", first, "--data", data).out
