from pathlib import Path

import pytest

from crescent_core.errors import InputError
from pipeline._store.atomic import replacing, write_text
from tests.factory.stores import file_bytes


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    write_text(tmp_path / "file", "old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "file") as temporary:
        temporary.write_text("half of the n")
        raise KeyboardInterrupt
    assert file_bytes(tmp_path) == {"file": b"old"}


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "file")
    write_text(tmp_path / "link", "new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "file").read_text() == "new"


def test_a_log_behind_a_descriptor_keeps_what_it_held(tmp_path):
    (log := tmp_path / "log").write_text("old ")
    with log.open("a") as redirected:
        write_text(Path(f"/dev/fd/{redirected.fileno()}"), "new")
    assert log.read_text() == "old new"


def test_a_file_in_the_place_of_a_folder_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="file is not a folder"):
        write_text(tmp_path / "file" / "inside", "new")
