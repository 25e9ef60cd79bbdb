"""Databases as a site keeps them."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from crescent_core.errors import InputError
from pipeline._input import read_deals
from tests.input.samples import BOARDS, boards_of

A, B, _ = BOARDS


@pytest.fixture
def site(tmp_path):
    """An open database in WAL mode, whose only row is still in its -wal file."""
    (tmp_path / "site").mkdir()
    with closing(sqlite3.connect(tmp_path / "site" / "db")) as database:
        database.executescript(
            f"PRAGMA journal_mode = WAL; CREATE TABLE deals AS SELECT '{A}' board"
        )
        yield database


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_database_in_use_gives_its_latest_rows(site, tmp_path):
    assert boards_of(read_deals(tmp_path / "site" / "db")) == [A]


def test_an_idle_database_is_left_as_it_was(site, tmp_path):
    site.close()
    before = files_in(tmp_path / "site")
    assert boards_of(read_deals(tmp_path / "site" / "db")) == [A]
    assert files_in(tmp_path / "site") == before


def test_a_backup_gives_the_rows_of_its_wal_file_and_is_left_as_it_was(site, tmp_path):
    backup = tmp_path / "backup"
    shutil.copytree(tmp_path / "site", backup, ignore=shutil.ignore_patterns("*-shm"))
    before = files_in(backup)
    assert boards_of(read_deals(backup / "db")) == [A]
    assert files_in(backup) == before


def serialized(script):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(script)
        return database.serialize()


@pytest.mark.parametrize("kind", ["VIRTUAL", "STORED"])
def test_generated_columns_are_read(read, kind):
    (deal,) = read(
        serialized(
            f"CREATE TABLE t (cells, n, board AS (upper(cells)) {kind}, redeals AS (n - 1) {kind});"
            f"INSERT INTO t VALUES ('{A.lower()}', 4)"
        )
    ).deals
    assert (deal.board, deal.redeals) == (A, 3)


def test_of_two_tables_with_boards_one_must_be_called_deals(read):
    tables = f"CREATE TABLE old AS SELECT '{A}' board; CREATE TABLE new AS SELECT '{B}' board;"
    with pytest.raises(InputError, match="no single table holds the deals"):
        read(serialized(tables))
    assert boards_of(read(serialized(tables + "ALTER TABLE new RENAME TO Deals"))) == [B]
