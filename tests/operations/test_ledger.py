import json
import shutil
from itertools import islice

import pytest

import pipeline
from pipeline._catalog.withdrawals import read_withdrawals
from pipeline._store.store import Store
from tests.export.exported import FORMATS, contents
from tests.factory.stores import STORED_RUNS, keep_packs_only
from tests.support.stored_rows import shard_rows

NIGHT = "--night 2027-01-05"


def reasons(data):
    return {key: entry.reason for key, entry in read_withdrawals(Store(data)).items()}


@pytest.mark.parametrize("options", ["", "--order difficulty", "--week rising", "--limit 3"])
@pytest.mark.parametrize("what", ["hard:1 easy:2", "any:1", NIGHT])
def test_no_other_deal_moves_and_undo_brings_all_back(on_data, exported, data, what, options):
    before, days = exported(options)
    on_data(f"withdraw {what}")
    after, later_days = exported(options)
    gone = reasons(data).keys()
    assert len(gone) == (8 if what == NIGHT else len(what.split()))
    assert before.keys() - after.keys() == gone & before.keys()
    for key in before.keys() & after.keys():
        assert after[key] == before[key] | {"date": before[key]["date"] or after[key]["date"]}
    assert {day: key for day, key in days.items() if key not in gone}.items() <= later_days.items()
    on_data(f"withdraw {what} --undo")
    assert exported(options) == (before, days)


@pytest.mark.parametrize("form", FORMATS)
def test_a_withdrawn_deal_is_in_no_file_of_an_export(on_data, data, tmp_path, form):
    kept, gone = islice(pipeline.read_pack("hard", data), 2)
    on_data("withdraw", gone["id"])
    on_data(f"export --calendar 2027-02-01 --format {form} --out", tmp_path / "out")
    written = b"".join(contents(tmp_path / "out").values())
    for column in ("id", "board"):
        assert kept[column].encode() in written
        assert gone[column].encode() not in written


def test_a_number_is_read_as_the_sorted_export_has_it(on_data, exported):
    deals, _ = exported("--order difficulty")
    deal = next(deal for deal in deals.values() if deal["number"] != deal["position"])
    said = on_data(f"withdraw {deal['pack']}:{deal['number']} --order difficulty").out
    assert said.startswith(
        f"{deal['id']} ({deal['pack']}, position {deal['position']}, number {deal['number']}): with"
    )


def test_repeating_changes_nothing_but_a_new_reason(on_data, data):
    (row,) = on_data("withdraw easy:1 --json --reason", "жалоба").rows
    assert (row["withdrawn"], row["changed"]) == (True, True)
    written = contents(data)
    assert "already withdrawn" in on_data("withdraw easy:1").out
    assert "was not withdrawn" in on_data("withdraw easy:2 --undo").out
    assert contents(data) == written
    on_data("withdraw easy:1 --reason other")
    assert reasons(data) == {row["id"]: "other"}


def test_a_deal_with_its_own_reason_outlasts_the_undo_of_its_night(on_data, data):
    (row,) = on_data("withdraw any:6 --reason own --json").rows
    assert "7 of 8 deals withdrawn, 1 earlier" in on_data(f"withdraw {NIGHT} --reason all").out
    assert "1 withdrawn one by one" in on_data(f"withdraw {NIGHT} --undo").out
    assert reasons(data) == {row["id"]: "own"}


def test_a_night_is_withdrawn_whole_without_its_shards(on_data, data):
    stored = {row["id"] for row in shard_rows(data) if row["source"] == "night-2027-01-05"}
    keep_packs_only(data)
    on_data(f"withdraw {NIGHT}")
    assert reasons(data).keys() == stored


def test_a_withdrawal_can_be_undone_when_its_deal_is_no_longer_stored(on_data, data):
    (row,) = on_data("find --json --limit 1 --where", "pack IS NULL").rows
    on_data("withdraw", row["id"])
    keep_packs_only(data)
    assert "(in no pack): brought back" in on_data("withdraw --undo", row["id"]).out
    assert reasons(data) == {}


def test_undoing_all_leaves_a_folder_that_the_first_release_opens(on_data, data):
    shutil.rmtree(data)
    shutil.copytree(STORED_RUNS / "format-1", data)
    before = contents(data / "packs")
    on_data("withdraw hard:1")
    on_data("withdraw hard:1 --undo")
    after = contents(data / "packs")
    manifest = json.loads(after.pop("manifest.json"))
    assert manifest.items() >= json.loads(before.pop("manifest.json")).items()
    assert after == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "name the deals"),
        ("easy:1 hard:7", "has 6 deals"),
        ("easy:1 d00000000000000000000", "no deal with the id"),
        ("easy:1 --night 2027-01-06", "The nearest is 2027-01-05"),
        ("easy:1 --reason \udcff", "--reason"),
    ],
)
def test_one_mistake_withdraws_nothing(on_data, data, arguments, cause):
    assert cause in on_data(f"withdraw {arguments}", status=2).err
    assert reasons(data) == {}
