"""What the repository ships: the packs and their report."""

import json
import shutil
from itertools import islice
from pathlib import Path

import pytest

import pipeline
from crescent_core import InputError, deal
from pipeline._cli.app import run
from tests.factory.stores import file_bytes

ROOT = Path(__file__).parents[1]
COLLECTIONS = {"first-games": 20, "expert": 100, "campaign": 50}


def test_the_shipped_packs_keep_their_promises():
    assert run(["verify", "--data", str(ROOT / "data"), "--jobs", "1"]) == 0


@pytest.mark.parametrize("pack", ["easy", "medium", "hard", "any"])
def test_this_release_grades_the_shipped_deals_as_they_were_published(pack):
    rows = list(pipeline.read_pack(pack, ROOT / "data"))
    assert len(rows) >= 1000
    for row in rows[:1000:200]:
        # A board does not tell how it was dealt.
        assert (
            pipeline.grade(row["board"]).items() <= (row | {"aim": None, "candidate": None}).items()
        )


def test_a_new_folder_gets_the_rows_of_the_shipped_packs(crescent, data):
    crescent("build --seed 1 --deals 24")
    free = dict.fromkeys(("number", "date"))
    for pack in ("easy", "medium", "hard", "any"):
        shipped = islice(pipeline.read_pack(pack, ROOT / "data"), 6)
        assert list(pipeline.read_pack(pack, data)) == [row | free for row in shipped]


def test_a_plain_export_leaves_the_shipped_folder_as_it_is(crescent, data, tmp_path):
    shutil.copytree(ROOT / "data" / "packs", data / "packs")
    before = file_bytes(data)
    crescent("export --format csv --limit 1 --out", tmp_path / "deals.csv")
    assert file_bytes(data) == before


@pytest.mark.parametrize("name", ["easy", "medium", "hard", *COLLECTIONS])
def test_a_shipped_deal_is_dealt_again_from_its_row_and_the_manifest(name):
    manifest = json.loads((ROOT / "data/packs/manifest.json").read_bytes())
    seeds = {release["source"]: release["seed"] for release in manifest["releases"]}
    for row in islice(pipeline.read_pack(name, ROOT / "data"), 20):
        assert deal(seeds[row["source"]], row["candidate"], difficulty=row["aim"]) == row["board"]


@pytest.mark.parametrize(("name", "deals"), COLLECTIONS.items())
def test_the_shipped_collections_are_won_and_stand_in_no_pack(name, deals):
    rows = list(pipeline.read_pack(name, ROOT / "data"))
    assert [(row["verdict"], row["pack"]) for row in rows] == [("won", None)] * deals


def test_the_shipped_report_is_of_the_shipped_packs():
    promises = json.loads((ROOT / "reports" / "summary.json").read_bytes())["promises"]
    for pack, promise in promises.items():
        hint_wins = sum(row["hint_won"] for row in pipeline.read_pack(pack, ROOT / "data"))
        assert (promise["standing"], promise["hint_wins"]) == ("held", hint_wins)


def test_wrong_arguments_are_refused():
    with pytest.raises(InputError, match="'missing' does not"):
        pipeline.grade(deal(1), data="missing")
    with pytest.raises(InputError, match="must name a folder"):
        pipeline.read_pack("easy", None)
    with pytest.raises(InputError, match="'masters' is not a pack"):
        pipeline.read_pack("masters", ROOT / "data")
