import re

import pytest

import pipeline
from pipeline._catalog import search
from pipeline._grading.levels import PACKS
from pipeline._input import read_deals
from tests.catalog.designed import ODD_NAME, column, find
from tests.export.exported import read_rows
from tests.report.synthetic import keep_ratings, night, row, write_folder


def test_every_stored_deal_comes_once_with_its_place(crescent, data, monkeypatch):
    monkeypatch.setattr(search, "_ROWS_AT_ONCE", 40)
    found = find(crescent)
    assert column(found, "serial") == [*range(1, 101), 1, 2, 3, 1, 2]
    assert found == pipeline.scan(data).collect().to_dicts()
    for pack in PACKS:
        assert [row for row in found if row["pack"] == pack] == list(pipeline.read_pack(pack, data))
    assert column(found[-3:], "position") == [None] * 3


def test_filter_order_and_limit(crescent):
    found = find(crescent, "--where", "pack = 'hard'", "--order", "-difficulty", "--limit", 4)
    assert column(found, "difficulty") == [100, 99.5, 99, 98]
    found = find(crescent, "--order", "solution_moves, difficulty desc", "--limit", 3)
    assert column(found, "difficulty") == [100, 93, 86]
    for order in ("difficulty", "-difficulty"):
        assert column(find(crescent, "--order", order)[-2:], "verdict") == ["unknown", "unwinnable"]


def test_a_long_table_is_cut_and_still_counts_every_match(crescent, data):
    write_folder(data, night(2, [row("unknown")] * 1000))
    outcome = crescent("find --order serial")
    assert len(outcome.out.splitlines()) == 1 + 1000
    assert "1,105 deals" in outcome.err


def test_a_ramp_rises_over_the_won_deals_that_match(crescent):
    assert column(find(crescent, "--ramp", 3), "difficulty") == [0.5, 50, 100]
    found = find(crescent, "--ramp", 4, "--where", "difficulty BETWEEN 10 AND 40")
    assert column(found, "difficulty") == [10, 20, 30, 40]
    assert len(find(crescent, "--ramp", 105)) == 103


def test_no_sort_or_ramp_mixes_two_scales(crescent, data):
    old = [row("hard", difficulty=each, grader_version=2) for each in (0.1, 50.5)]
    write_folder(data, night(2, old, grader_version=2))
    won = find(crescent, "--order", "difficulty", "--where", "verdict = 'won'")
    assert column(won, "grader_version") == [3] * 103 + [2, 2]
    assert column(find(crescent, "--ramp", 3), "difficulty") == [0.5, 50, 100]
    old_ramp = find(crescent, "--ramp", 2, "--where", "grader_version = 2")
    assert column(old_ramp, "difficulty") == [0.1, 50.5]


def test_withdrawn_deals_are_left_out_unless_asked_for(crescent):
    first, second = column(find(crescent, "--limit", 2), "id")
    crescent("withdraw", first)
    assert column(find(crescent, "--limit", 1), "id") == [second]
    assert column(find(crescent, "--limit", 2, "--withdrawn"), "withdrawn") == [True, False]
    assert column(find(crescent, "--where", "withdrawn"), "id") == [first]


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ("--where 'difficulty > 97' --limit 12", "Only 4 of the 105 .* about 210 more"),
        ("--where 'difficulty > 97' --ramp 8", "about 100 more"),
        ("--where 'difficulty > 100' --limit 6", "None of the 105 .* about 210 more"),
    ],
)
def test_too_few_deals_get_an_estimate(crescent, options, told):
    assert re.search(told, crescent(f"find {options}").err)


def test_names_stay_text_and_the_lines_read_back(crescent, tmp_path):
    head, line = crescent("find --where 'name IS NOT NULL'").out.splitlines()
    assert head.endswith("name") and line.endswith("[red]Вечер\\x1b[2J\\x9b")
    lines = crescent("find --where 'name IS NOT NULL' --json")
    assert (lines.out.isascii(), lines.json["name"]) == (True, ODD_NAME)
    (tmp_path / "all").write_text(crescent("find --json").out)
    boards = [deal.board for deal in read_deals(tmp_path / "all").deals]
    assert boards == column(find(crescent), "board")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--where 'moves < 9'", "The columns are id, pack, position, board"),
        ("--where 'CAST(id AS int) > 1'", "--where: "),
        ("--ramp 5 --limit 4", "--limit"),
    ],
)
def test_wrong_input_gets_one_message(crescent, options, cause):
    outcome = crescent(f"find {options}", status=2)
    assert (cause in outcome.err, outcome.out) == (True, "")


def test_a_damaged_table_is_not_blamed_on_the_condition(crescent, data):
    table = next(data.glob("packs/log/*.parquet"))
    table.write_bytes(table.read_bytes().replace(b"PAR1", b"PAR?", 1))
    assert table.name in crescent("find --where", "id > 'd'", status=1).err


def test_kept_ratings_reach_find_and_the_exports(crescent, data, tmp_path):
    first, second = column(find(crescent, "--limit", 2), "id")
    keep_ratings(data, {first: 80, second: 20})
    found = find(crescent, "--where", "plays >= 10", "--order", "rating")
    expected = [(second, 20, 15, 25), (first, 80, 75, 85)]
    assert [(row["id"], row["rating"], row["low"], row["high"]) for row in found] == expected
    for form in ("jsonl", "sqlite"):
        crescent(f"export --format {form} --out", tmp_path / form)
        ratings = {row["id"]: row["rating"] for row in read_rows(tmp_path / form, form)}
        assert (ratings.pop(first), ratings.pop(second), set(ratings.values())) == (80, 20, {None})
