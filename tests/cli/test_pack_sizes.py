import pytest

from crescent_core import InputError
from pipeline._options import KINDS

read = KINDS["per_level"].read


@pytest.mark.parametrize(
    ("typed", "sizes"),
    [
        ("25", 25),
        ("hard=300,easy=50", {"hard": 300, "easy": 50}),
        (" Hard = 300, any=0, ", {"hard": 300, "any": 0}),
    ],
)
def test_sizes_are_read_as_people_type_them(typed, sizes):
    assert read("per_level", typed) == sizes


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("0", "from 1 to"),
        ("", "from 1 to"),
        ("9" * 5000, "from 1 to"),
        ("hard:3", "hard=300"),
        ("hard=-1", "from 0 to"),
        ("hard=1,000", "not '000'"),
        ("expert=3", "not 'expert=3'"),
        ("hard=1,hard=2", "hard twice"),
        ("hard=0", "no deals"),
    ],
)
def test_a_wrong_size_is_named(typed, cause):
    with pytest.raises(InputError, match=cause):
        read("per_level", typed)
