"""Options that give a value for each level."""

import pytest

from crescent_core import InputError
from pipeline._interface.kinds import bands, sizes, wins


@pytest.mark.parametrize(
    ("read", "typed", "meant"),
    [
        (sizes, "25", 25),
        (sizes, "hard=300,easy=50", {"hard": 300, "easy": 50}),
        (sizes, " Hard = 300, any=0, ", {"hard": 300, "any": 0}),
        (sizes, "Легкий=1 Мастер=2", {"easy": 1, "мастер": 2}),
        (bands, ["Сложный = 90 .. 97.5", "x=1..2"], [("hard", (90, 97.5)), ("x", (1, 2))]),
        (bands, {"expert": [99, 100]}, [("expert", (99, 100))]),
        (wins, "средний=50%", [("medium", 50)]),
        (wins, {"medium": 50}, [("medium", 50)]),
    ],
)
def test_they_are_read_as_people_type_them(read, typed, meant):
    assert read("--option", typed) == read("--option", meant) == meant


@pytest.mark.parametrize(
    ("read", "typed", "cause"),
    [
        *((sizes, typed, "from 1 to") for typed in ("0", "", "hard=-1", "hard=1,000")),
        pytest.param(sizes, "9" * 5000, "from 1 to", id="endless"),
        (sizes, "hard:3", "hard=300"),
        (sizes, "hard=1,сложный=2", "hard twice"),
        (sizes, "hard=0", "no deals"),
        *((bands, typed, "hard=90..97") for typed in ("hard=90", "=1..2", "hard=90,5..97")),
        *((wins, typed, "medium=50") for typed in ("50", "easy=101", "easy=nan", {"easy": True})),
    ],
)
def test_a_wrong_one_is_named(read, typed, cause):
    with pytest.raises(InputError, match=cause):
        read("--option", typed)
