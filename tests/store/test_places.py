"""Where a data folder may lie: under an odd name, on several disks, or on one that is read-only."""

import errno
import os
from pathlib import Path

import pytest

from tests.factory.stores import (
    BUILD,
    LINEUP,
    NIGHT,
    REGENERATE,
    clone_of,
    file_bytes,
    seen,
    truncate,
)
from tests.releases.cases import Case


def use(crescent, data):
    for line in (BUILD, REGENERATE):
        crescent(line, data=data)
    truncate(max(data.glob("packs/log/*.parquet")))
    crescent("verify --repair", data=data)
    return data


@pytest.fixture
def disk(tmp_path, monkeypatch):
    """Nothing can be renamed to it or from it."""
    (disk := tmp_path / "disk").mkdir()
    replace = Path.replace

    def within_a_disk(source, target):
        if len({Path(path).resolve().is_relative_to(disk) for path in (source, target)}) > 1:
            raise OSError(errno.EXDEV, os.strerror(errno.EXDEV))
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", within_a_disk)
    return disk


@pytest.mark.parametrize("name", ["packs", "packs/log", "spare", "editions"])
def test_any_part_may_be_a_link_to_another_disk(crescent, data, disk, tmp_path, name):
    (data / name).parent.mkdir(parents=True)
    (data / name).symlink_to(disk)
    use(crescent, data)
    plain = use(crescent, tmp_path / "plain")
    assert (data / name).is_symlink()
    assert file_bytes(disk) == file_bytes(plain / name)
    assert file_bytes(data / "editions") == file_bytes(plain / "editions")
    assert seen(data) == seen(plain)


@pytest.mark.parametrize("name", ["packs", "spare", "packs/log"])
def test_a_disk_that_is_not_there_is_not_taken_for_an_empty_one(crescent, data, tmp_path, name):
    (data / name).parent.mkdir(parents=True)
    (data / name).symlink_to(tmp_path / "unmounted")
    assert "unmounted, which is not there" in crescent(NIGHT, status=2).err


@pytest.mark.parametrize("name", ["~/[a]*/x=1 пак", "s3:/a%20b", "\udcff"])
def test_a_folders_name_means_itself(crescent, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert len(seen(use(crescent, Path(name)))) == 8
    assert (tmp_path / name / "packs").is_dir()


def test_a_folders_name_cannot_command_the_terminal(crescent, tmp_path):
    data = tmp_path / "\x1b[2J"
    outcomes = [crescent(line, data=data) for line in (BUILD, BUILD, "verify")]
    assert "Nothing to add" in outcomes[1].err
    assert not any("\x1b" in each.out + each.err for each in outcomes)


def test_the_packs_folder_is_not_taken_for_a_data_folder(crescent, data, live):
    before = file_bytes(data)
    assert "give --data" in crescent(BUILD, data=data / "packs", status=2).err
    assert file_bytes(data) == before


@pytest.mark.parametrize("is_earlier", [False, True])
def test_a_folder_that_cannot_be_written_is_read_and_exported(
    crescent, data, tmp_path, monkeypatch, is_earlier
):
    Case.named("format-3/site").copy_to(data) if is_earlier else crescent(BUILD)
    clone, access = clone_of(data), os.access
    before = file_bytes(clone), sorted(clone.rglob("*"))

    # Modes do not bind the root user, as whom tests may run.
    def read_only(path, mode):
        return access(path, mode) and not (mode & os.W_OK and Path(path).is_relative_to(clone))

    monkeypatch.setattr(os, "access", read_only)
    for folder in (clone, data):
        crescent(f"export --format csv {LINEUP} --out", f"{folder}.csv", data=folder)
    crescent("verify", data=clone)
    assert (tmp_path / "clone.csv").read_bytes() == (tmp_path / "data.csv").read_bytes()
    assert (file_bytes(clone), sorted(clone.rglob("*"))) == before
