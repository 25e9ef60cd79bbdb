"""`verify` plays every deal again, so it finds a wrong one even under a right checksum."""

from dataclasses import replace
from unittest.mock import patch

import pytest

from pipeline._factory.packer import Packer
from tests.factory.stores import BUILD, file_bytes, keep_packs_only
from tests.support.stored_rows import pack_rows


@pytest.fixture
def forge(crescent):
    """Run a command whose deals are changed just before they are stored."""

    def command(line, change):
        place = Packer.place

        def place_and_change(packer, graded, pack):
            deal, release = place(packer, graded, pack)
            return change(deal), release

        with patch.object(Packer, "place", place_and_change):
            crescent(line)

    return command


def test_a_sound_folder_passes_and_is_left_as_it_is(crescent, data):
    crescent(BUILD)
    keep_packs_only(data)
    before = file_bytes(data)
    assert "8 deals" in crescent("verify").out
    assert (file_bytes(data), [path.name for path in data.glob("*/")]) == (before, ["packs"])


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"solution": "R R R R R"}, "move 5, R, is illegal"),
        ({"solution": "R"}, "does not win: 96 cards"),
        ({"solution": None}, "does not win"),
        ({"level": "medium"}, "its level is medium"),
        ({"difficulty": -1.0}, "its difficulty is -1.0"),
        ({"clear": False}, "no clear example"),
        ({"redeals": 3}, "under 3 redeals"),
        ({"verdict": "unknown"}, "yet it has been won"),
        ({"id": "d0"}, "the id of its board"),
        ({"board": "AS"}, "does not replay"),
    ],
)
def test_a_wrong_deal_is_named(crescent, data, forge, change, fault):
    forge(BUILD, lambda deal: replace(deal, **change) if deal.serial == 5 else deal)
    sound, wrong = pack_rows(data)["easy"]
    message = crescent("verify", status=1).err
    assert f"easy, position 2, deal {wrong['id']}" in message
    assert fault in message
    assert sound["id"] not in message


def test_so_is_one_that_stands_in_no_pack(crescent, forge):
    crescent(BUILD)
    forge("deal --keep --seed 1 --difficulty 60", lambda deal: replace(deal, solution="R"))
    assert "aim-6000-1, deal" in crescent("verify", status=1).err


@pytest.mark.parametrize(("pack", "other"), [("easy", "hard"), ("hard", "easy")])
def test_promises_are_played_again_and_twins_found(crescent, data, forge, tmp_path, pack, other):
    crescent(BUILD, data=tmp_path / "sound")
    row = pack_rows(tmp_path / "sound")[other][0]
    borrowed = {column: row[column] for column in ("id", "board", "solution", "puzzle")}
    forge(BUILD, lambda deal: replace(deal, **borrowed) if deal.pack == pack else deal)
    message = crescent("verify", status=1).err
    assert f"breaks the promise of {pack}" in message
    assert f"deal {row['id']}: it is a twin" in message


def test_a_medium_pack_that_hints_always_win_is_broken(crescent, forge):
    forge("build --per-level medium=15", lambda deal: replace(deal, hint_won=True))
    assert "medium: hints alone win 15 of 15 deals" in crescent("verify", status=1).err
