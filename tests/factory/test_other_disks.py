"""Parts of a data folder may be links to another disk, across which nothing can be renamed."""

import errno
import os
from pathlib import Path

import pytest

from crescent_core.deals import deal
from tests.factory.stores import DEEPEN, NIGHT, STARVED, file_bytes, truncate
from tests.support.stored_rows import stored_rows


@pytest.fixture
def disk(tmp_path, monkeypatch):
    (disk := tmp_path / "disk").mkdir()

    def within_a_disk(call):
        def checked(source, target):
            if len({Path(path).resolve().is_relative_to(disk) for path in (source, target)}) > 1:
                raise OSError(errno.EXDEV, os.strerror(errno.EXDEV))
            return call(source, target)

        return checked

    monkeypatch.setattr(Path, "replace", within_a_disk(Path.replace))
    return disk


@pytest.mark.parametrize("name", ["deals", "packs"])
def test_every_command_works(crescent, data, disk, tmp_path, unbroken, name):
    (boards := tmp_path / "boards.txt").write_text(deal(1, 59))
    regenerate = "build --regenerate --deals 4 --grader 3"
    lines = [STARVED, NIGHT, f"import {boards} --publish", DEEPEN, "regrade", regenerate]
    data.mkdir()
    (data / name).symlink_to(disk)
    for line in lines:
        crescent(line)
    truncate(data / "packs" / "any.parquet")
    crescent("verify --repair")
    plain = unbroken(*lines)
    assert (data / name).is_symlink()
    assert file_bytes(disk) == file_bytes(plain / name) != {}
    assert stored_rows(data)[0] == stored_rows(plain)[0]


def test_a_disk_that_is_not_there_is_not_taken_for_deleted_shards(crescent, data, tmp_path):
    data.mkdir()
    (data / "deals").symlink_to(tmp_path / "unmounted")
    assert "unmounted, which is not there" in crescent(NIGHT, status=2).err
