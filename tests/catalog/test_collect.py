import pytest

from crescent_core.deals import deal
from tests.catalog.designed import collect, column, find, rows_of
from tests.export.exported import contents


def listed(crescent, *name):
    return rows_of(crescent("collect --list --json", *name))


def test_a_collection_is_made_extended_retitled_and_removed(crescent):
    collect(crescent, "Top", "difficulty >= 99", "--title-ru", "Вершина")
    described = {"name": "Top", "title_en": "Вершина", "title_ru": "Вершина", "count": 3}
    assert listed(crescent) == [described]
    assert "1 repeated deal" in collect(crescent, "top", "difficulty IN (0.5, 99)", "--append").err
    crescent("collect TOP --title 'The top'")
    assert listed(crescent) == [described | {"title_en": "The top", "count": 4}]
    assert [(row["step"], row["difficulty"], row["pack"]) for row in listed(crescent, "top")] == [
        *((1, 99, "hard"), (2, 99.5, "hard"), (3, 100, "hard"), (4, 0.5, None))
    ]
    assert "Вершина" in crescent("collect").out
    crescent("collect top --remove")
    assert listed(crescent) == []


def test_steps_move_only_on_request(crescent):
    for _ in range(2):
        collect(crescent, "top", "difficulty >= 99")
    assert "--append" in collect(crescent, "top", "difficulty >= 98", status=2).err
    assert len(listed(crescent, "top")) == 3
    collect(crescent, "top", "difficulty >= 98", "--replace")
    assert column(listed(crescent, "top"), "difficulty") == [98, 99, 99.5, 100]


def test_deals_can_be_picked_by_hand_or_by_find(crescent, tmp_path):
    crescent("collect picks hard:2", deal(0, 100))
    (tmp_path / "names").write_text("easy:1\n\nhard:1\n")
    (tmp_path / "found").write_text(crescent("find --json --where 'difficulty = 0.5'").out)
    crescent("collect picks --append", tmp_path / "names", tmp_path / "found")
    assert column(listed(crescent, "picks"), "difficulty") == [99, 1, 30, 100, 0.5]
    (tmp_path / "table").write_text(crescent("find --limit 2").out)
    assert "--json" in crescent("collect x", tmp_path / "table", status=2).err


def test_a_name_is_never_a_path(crescent, tmp_path):
    crescent("collect ../../<b>out hard:1")
    assert column(listed(crescent), "name") == ["../../<b>out"]
    assert not list(tmp_path.rglob("*out*"))


def test_a_withdrawn_deal_is_not_collected(crescent):
    crescent("withdraw", find(crescent, "--limit", 1)[0]["id"])
    assert "is withdrawn" in crescent("collect x hard:1", status=2).err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Hard", "hard:2"], "name of a pack"),
        (["Stand-ins", "hard:2"], "the stand-ins"),
        ([" ", "hard:2"], "1 to 100 characters"),
        (["a\x1bb", "hard:2"], "control characters"),
        (["x", "hard:2", "--title", "t" * 101], "1 to 100 characters"),
        (["x", "hard:2", deal(77)], "crescent import"),
        (["x", f"#board={deal(0, 2)}&redeals=3"], "has 3 redeals"),
        (["x", "hard:2", "--append"], "has no collection 'x'"),
        (["x", "--remove"], "has no collection 'x'"),
        (["x", "hard:2", "--remove"], "one thing at a time"),
        (["x", "--replace"], "then a FILE"),
    ],
)
def test_wrong_input_changes_nothing(crescent, data, arguments, cause):
    before = contents(data / "packs")
    assert cause in crescent("collect", *arguments, status=2).err
    assert contents(data / "packs") == before
