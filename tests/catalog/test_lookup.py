import pytest

from tests.catalog.designed import collect, find


def test_a_deal_that_only_a_collection_holds_has_several_names(crescent):
    collect(crescent, "low", "difficulty <= 1")
    (row,) = find(crescent, "--where", "difficulty < 1")
    for name in ("Low:1", row["id"], "#collection=low&number=1"):
        assert crescent("hint --json", name).json["id"] == row["id"]
    assert crescent("hint --json low:2").json["id"] == crescent("hint --json any:25").json["id"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("hard:0", "counted from 1"),
        ("hard:26", "hard has 25 deals"),
        ("low:3", "low has 2 deals"),
        ("high:1", "It has easy, medium, hard, any, low"),
        ("283", "such as hard:283"),
        ("d" + "0" * 20, "no deal with the id"),
    ],
)
def test_a_wrong_name_is_explained(crescent, name, cause):
    crescent("collect low easy:1 easy:2")
    assert cause in crescent("show", name, status=2).err
