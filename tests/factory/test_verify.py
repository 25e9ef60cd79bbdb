import shutil

import pytest

from pipeline._errors import CheckError
from pipeline._store.store import Store
from tests.factory.stores import (
    NEXT_NIGHT,
    NIGHT,
    edit_json,
    file_bytes,
    forge_pack,
    keep_packs_only,
    rewrite,
    shard_paths,
    truncate,
)
from tests.support.stored_rows import pack_rows, stored_rows

BUILD = "build --per-level 2"


@pytest.fixture(autouse=True)
def store(crescent):
    crescent(BUILD)


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[200] ^= 1
    path.write_bytes(content)


DAMAGE = {
    "truncated": truncate,
    "emptied": lambda path: path.write_bytes(b""),
    "one bit": flip_a_bit,
    "rewritten": rewrite,
}


def test_a_sound_store_passes_with_and_without_shards(crescent, data):
    assert "8 deals in packs" in crescent("verify").out
    keep_packs_only(data)
    before = file_bytes(data)
    assert "no shards" in crescent("verify").out
    assert file_bytes(data) == before


@pytest.mark.parametrize(
    ("damage", "line"), list(zip(DAMAGE, [BUILD, "verify --repair", BUILD, "deepen"], strict=True))
)
def test_a_damaged_shard_is_named_and_recomputed(crescent, data, damage, line):
    before, shard = stored_rows(data), shard_paths(data)[0]
    DAMAGE[damage](shard)
    assert str(shard) in crescent("verify", status=1).err
    with pytest.raises(CheckError, match=shard.name):
        Store(data).scan_deals()
    crescent(line)
    assert stored_rows(data) == before


def test_a_night_recomputes_the_missing_shard_of_an_earlier_one(crescent, data, unbroken):
    crescent(NIGHT)
    shard_paths(data)[0].unlink()
    assert "no shard for deals 1 to 12" in crescent("verify", status=1).err
    crescent(NEXT_NIGHT)
    assert file_bytes(data) == file_bytes(unbroken(BUILD, NIGHT, NEXT_NIGHT))


def test_a_whole_shard_of_another_format_is_not_believed(crescent, data, unbroken):
    crescent(NIGHT)
    shutil.copy(shard_paths(unbroken(f"{NIGHT} --grader 1"))[0], shard_paths(data)[0])
    assert "does not have the columns of format version 3" in crescent("verify", status=1).err


def test_a_shard_under_another_name_is_not_believed(crescent, data):
    crescent(NIGHT)
    night, build = shard_paths(data)[:2]
    shutil.copy(night, build)
    assert f"{build} does not match its checksum" in crescent("verify", status=1).err


@pytest.mark.parametrize("damage", ["truncated", "one bit"])
def test_a_damaged_pack_is_named_and_restored_from_the_shards(crescent, data, damage):
    crescent(NIGHT)
    before, pack = file_bytes(data), data / "packs" / "hard.parquet"
    DAMAGE[damage](pack)
    assert str(pack) in crescent("verify", status=1).err
    crescent("verify --repair")
    assert file_bytes(data) == before


def test_a_damaged_pack_without_shards_is_never_built_upon(crescent, data):
    keep_packs_only(data)
    truncate(data / "packs" / "easy.parquet")
    before = file_bytes(data / "packs")
    assert "Restore it from a backup" in crescent(NIGHT, status=1).err
    assert file_bytes(data / "packs") == before


def test_new_packs_under_an_old_manifest_are_completed(crescent, data):
    keep_packs_only(data)
    old = (data / "packs" / "manifest.json").read_bytes()
    crescent(NIGHT)
    after = file_bytes(data)
    (data / "packs" / "manifest.json").write_bytes(old)
    assert "checksum" in crescent("verify", status=1).err
    crescent(NIGHT, status=1)
    crescent("verify --repair")
    assert file_bytes(data) == after


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"solution": "R R R R R"}, "move 5, R, is illegal"),
        ({"solution": "R"}, "does not win: 96 cards"),
        ({"solution": None}, "does not win"),
        ({"level": "medium"}, "its level is medium"),
        ({"difficulty": -1.0}, "its difficulty is -1.0"),
        ({"position": 7}, "says position 7"),
        ({"redeals": 3}, "under 3 redeals"),
        ({"verdict": "unknown"}, "yet it has been won"),
        ({"id": "d0"}, "the id of its board"),
        ({"board": "AS"}, "its board is wrong"),
        ({"board": None}, "its board is wrong"),
        ({"random_games": None}, "a count of games is missing"),
        ({"crowd_cards_left": None}, "missing or of the wrong type"),
    ],
)
def test_a_wrong_deal_is_named_even_under_a_right_checksum(crescent, data, change, fault):
    keep_packs_only(data)
    first, second = pack_rows(data)["easy"]
    wrong = second | change
    forge_pack(data, "easy", [first, wrong])
    message = crescent("verify", status=1).err
    assert f"easy.parquet, position 2, deal {wrong['id']}" in message
    assert fault in message
    assert first["id"] not in message


@pytest.mark.parametrize(("pack", "other"), [("easy", "hard"), ("hard", "easy")])
def test_promises_are_played_again_and_duplicates_found(crescent, data, pack, other):
    keep_packs_only(data)
    rows = pack_rows(data)
    borrowed = {column: rows[other][0][column] for column in ("id", "board", "solution")}
    forge_pack(data, pack, [rows[pack][0] | borrowed, rows[pack][1]])
    message = crescent("verify", status=1).err
    assert f"breaks the promise of {pack}" in message
    assert f"deal {borrowed['id']}: it is a duplicate of" in message


def test_a_medium_pack_that_hints_always_win_is_broken(crescent, data):
    keep_packs_only(data)
    forge_pack(data, "medium", pack_rows(data)["easy"] * 4)
    message = crescent("verify", status=1).err
    assert "medium.parquet: hints alone win 8 of 8 deals" in message
    assert "releases do not add up to the medium pack" in message


@pytest.mark.parametrize("text", ["", "[]", '{"format_version": 1}', "[" * 100_000])
def test_a_damaged_manifest_gets_one_message(crescent, data, text):
    (data / "packs" / "manifest.json").write_text(text)
    assert "manifest.json is damaged" in crescent("verify", status=1).err


@pytest.mark.parametrize("line", ["verify", BUILD, NIGHT, "regrade"])
@pytest.mark.parametrize("name", ["packs/manifest.json", "packs/any.parquet", "deals/*/*.parquet"])
def test_a_newer_format_is_refused_and_left_alone(crescent, data, name, line):
    path = next(data.glob(name))
    (edit_json if path.suffix == ".json" else rewrite)(path, format_version=99)
    content = path.read_bytes()
    assert f"{path} has format version 99" in crescent(line, status=2).err
    assert path.read_bytes() == content


def test_shards_that_have_lost_their_journal_do_not_pass(crescent, data):
    (data / "deals" / "journal.json").unlink()
    assert "journal.json is missing" in crescent("verify", status=1).err
    crescent("verify --repair")
    assert Store(data).has_every_shard
    (data / "deals" / "journal.json").unlink()
    shutil.rmtree(data / "deals" / "spare")
    assert "delete that folder" in crescent("verify --repair", status=2).err


def test_a_damaged_journal_has_a_way_out_without_a_backup(crescent, data):
    (data / "deals" / "journal.json").write_text("[]")
    message = crescent(NIGHT, status=1).err
    assert "it is not a JSON object" in message
    assert "delete its folder" in message
    keep_packs_only(data)
    crescent(NIGHT)
