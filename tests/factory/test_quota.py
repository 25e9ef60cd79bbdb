"""`--per-level` with a size for each pack, and for a night."""

import pytest

from pipeline._factory import packer
from tests.factory.stores import NEXT_NIGHT, drop_spare, manifest, only_appended, truncate
from tests.support.stored_rows import pack_rows, stored_rows

NIGHT = "nightly --date 2027-01-05"


def counts(data):
    return [len(rows) for rows in pack_rows(data).values()]


def test_a_build_takes_the_first_deals_of_each_pack_up_to_its_size(crescent, data, unbroken):
    crescent("build --per-level hard=3,easy=1")
    longer = pack_rows(unbroken("build --deals 12"))
    expected = {"easy": longer["easy"][:1], "medium": [], "hard": longer["hard"][:3], "any": []}
    assert pack_rows(data) == expected


@pytest.mark.grader(1)
@pytest.mark.parametrize("line", ["build --per-level easy=1", f"{NIGHT} --per-level 1"])
def test_the_first_release_must_refuse_sizes_for_each_pack(crescent, data, line):
    crescent(line)
    assert manifest(data)["format_version"] == 2


def test_a_pack_that_a_larger_build_does_not_name_keeps_its_size(crescent, data, unbroken):
    crescent("build --per-level 2")
    crescent("build --per-level hard=3")
    assert counts(data) == [2, 2, 3, 2]
    assert "Nothing to add" in crescent("build").err
    assert (
        "hard=3,any=2, not --per-level hard=2" in crescent("build --per-level hard=2", status=2).err
    )
    crescent("build --per-level 3")
    assert stored_rows(data) == stored_rows(unbroken("build --per-level 3"))


@pytest.mark.parametrize(("size", "added"), [("2", [2, 2, 2, 2]), ("medium=3,any=1", [0, 3, 0, 1])])
def test_a_night_adds_exactly_its_sizes_for_good(crescent, data, size, added):
    crescent("build --deals 12")
    before, old = pack_rows(data), counts(data)
    crescent(f"{NIGHT} --per-level {size}")
    assert counts(data) == [count + more for count, more in zip(old, added, strict=True)]
    assert only_appended(before, data)
    after = pack_rows(data)
    drop_spare(data)
    truncate(data / "packs" / "medium.parquet")
    crescent("deepen")
    assert "Nothing to change" in crescent("regrade").err
    assert pack_rows(data) == after


def test_the_next_night_finishes_a_stopped_one_at_its_sizes(crescent, data, stopped, unbroken):
    stopped(line := f"{NIGHT} --per-level 2", after=3)
    crescent(NEXT_NIGHT)
    assert stored_rows(data) == stored_rows(unbroken(line, NEXT_NIGHT))


@pytest.mark.grader(1)
def test_a_night_gives_up_on_a_level_that_does_not_fill(
    crescent, data, recalibrate_grader_1, monkeypatch
):
    monkeypatch.setattr(packer, "_DEALS_BEFORE_JUDGING", 12)
    recalibrate_grader_1(empty="hard")
    crescent("build --deals 4")
    assert "hard pack does not fill" in crescent(f"{NIGHT} --per-level 1", status=1).err
    crescent(f"{NEXT_NIGHT} --deals 1")
