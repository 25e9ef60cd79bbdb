"""A damaged file is mended from another copy in the folder, or named."""

import json
import shutil

import pytest

from pipeline._errors import CheckError
from tests.factory.stores import (
    NEXT_NIGHT,
    NIGHT,
    edit_json,
    file_bytes,
    flip_a_bit,
    keep_packs_only,
    seen,
    truncate,
)

pytestmark = pytest.mark.usefixtures("live")

DAMAGE = [truncate, flip_a_bit, lambda path: path.write_bytes(b""), lambda path: path.unlink()]
LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a21\nsize 12345\n"


def seen_unless_refused(data):
    try:
        return seen(data)
    except CheckError:
        return None


def test_every_file_in_turn_is_named_and_mended(crescent, data):
    before, deals = file_bytes(data), seen(data)
    for turn, name in enumerate(sorted(before)):
        DAMAGE[turn % len(DAMAGE)](data / name)
        assert seen_unless_refused(data) in (None, deals)
        if (data / name).exists() or not name.startswith("spare"):  # The spare is optional.
            assert (data / name).name in crescent("verify", status=1).err
        crescent("verify --repair")
        assert file_bytes(data) == before


def test_without_the_spare_each_file_of_the_log_is_named_and_never_built_upon(crescent, data):
    keep_packs_only(data)
    for turn, path in enumerate(sorted(data.glob("packs/log/*"))):
        content = path.read_bytes()
        DAMAGE[turn % len(DAMAGE)](path)
        damaged = file_bytes(data)
        for line in ("verify --repair", NEXT_NIGHT):
            assert path.name in crescent(line, status=1).err
        assert file_bytes(data) == damaged
        path.write_bytes(content)


@pytest.mark.parametrize("pattern", ["*.parquet", "manifest.json", "log/*"])
def test_a_night_mends_damage_by_itself(crescent, data, tmp_path, pattern):
    crescent(NEXT_NIGHT, data=(sound := shutil.copytree(data, tmp_path / "sound")))
    for path in data.glob(f"packs/{pattern}"):
        truncate(path)
    crescent(NEXT_NIGHT)
    assert file_bytes(data) == file_bytes(sound)


@pytest.mark.parametrize("part", ["packs", "packs/log", "spare", "work"])
def test_a_whole_folder_comes_back(crescent, data, part):
    before = file_bytes(data)
    shutil.rmtree(data / part)
    if part.startswith("packs"):
        assert "verify --repair" in crescent(NIGHT, status=1).err
    crescent("verify --repair")
    assert file_bytes(data) == before


def test_a_file_under_the_name_of_another_is_not_believed(crescent, data):
    before = file_bytes(data)
    for pattern in ("packs/*.parquet", "packs/log/*.parquet", "packs/log/*.json"):
        first, second, *_ = sorted(data.glob(pattern))
        shutil.copy(first, second)
        assert str(second) in crescent("verify", status=1).err
        crescent("verify --repair")
    assert file_bytes(data) == before


@pytest.mark.parametrize("text", ["[]", "7", '{"format_version": 1}', "[" * 100_000, "\udcff"])
def test_a_manifest_that_is_something_else_gets_one_message(crescent, data, text):
    (data / "packs" / "manifest.json").write_text(text, errors="surrogateescape")
    assert "manifest.json is damaged" in crescent("verify", status=1).err


def test_an_edited_entry_is_put_back(crescent, data):
    before = file_bytes(data)
    edit_json(entry := sorted(data.glob("packs/log/*.json"))[-2], change={})
    assert entry.name in crescent("find", status=1).err
    crescent("verify --repair")
    assert file_bytes(data) == before


def test_other_line_ends_and_indents_are_no_damage(crescent, data):
    for path in data.glob("packs/**/*.json"):
        path.write_text(json.dumps(json.loads(path.read_text()), indent=4), newline="\r\n")
    crescent("verify")


def test_files_that_are_not_ours_are_left_alone(crescent, data):
    entry = next(data.glob("packs/log/*.json"))
    strays = [entry.with_name(name) for name in (".DS_Store", f"._{entry.name}", f"{entry.name}~")]
    for path in strays:
        path.write_text("mine")
    crescent(NEXT_NIGHT)
    crescent("verify --repair")
    assert [path.read_text() for path in strays] == ["mine"] * 3


def test_a_clone_without_git_lfs_is_told_so(crescent, data):
    keep_packs_only(data)
    for path in data.glob("packs/**/*.parquet"):
        path.write_text(LFS_POINTER)
    before = file_bytes(data)
    for line in ("find", "verify", "verify --repair", NEXT_NIGHT, "build --regenerate --deals 1"):
        assert "git lfs pull" in crescent(line, status=2).err
    assert file_bytes(data) == before


@pytest.mark.parametrize("pattern", ["packs/manifest.json", "packs/log/*2-*.json"])
def test_a_newer_format_is_refused_and_left_alone(crescent, data, pattern):
    edit_json(path := next(data.glob(pattern)), format_version=99)
    before = file_bytes(data)
    for line in ("find", "verify --repair", NEXT_NIGHT):
        assert f"{path} has format version 99" in crescent(line, status=2).err
    assert file_bytes(data) == before


def test_a_new_edition_keeps_no_damaged_file_that_the_spare_has_whole(crescent, data):
    table = min(data.glob("packs/log/*.deals.parquet"))
    crescent("build --regenerate --seed 2 --deals 8")
    truncate(table)
    crescent("build --regenerate --seed 1 --deals 8")
    crescent("verify")
