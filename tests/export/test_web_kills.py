"""A web export is cut short at each of its file operations."""

import errno
import fcntl
import os
import shutil
import tempfile
from pathlib import Path

import pytest

from pipeline._export import web_data, web_folder
from tests.export.exported import contents, read_json

OLD = ("--limit", 3)
CHANGES = {"grown": ("--limit", 5), "renumbered": ("--order", "difficulty", "--renumber")}
OPERATIONS = ("mkdir", "rename", "replace", "unlink", "rmdir", "chmod", "fsync")


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Puts a game of a few files in the place of ours, so that there are fewer steps to try."""
    source = tmp_path / "source"
    (source / "game").mkdir(parents=True)
    (source / "crescent").mkdir()
    monkeypatch.setattr(web_folder, "_SITE", source)
    monkeypatch.setattr(web_data, "_CHUNK_SIZE", 4)
    monkeypatch.setattr(tempfile, "tempdir", tempfile.mkdtemp(dir=tmp_path))

    def install(version):
        (source / "index.html").write_text('<script src="game/start.js"></script>\n')
        for name in ("game/start.js", "crescent/crescent.js", "crescent-offline.js", "site.css"):
            (source / name).write_text(f"/* {version} */" if name != "site.css" else "")

    install(1)
    return install


@pytest.fixture
def publish(crescent, release, tmp_path):
    def run(out, *options, status=0):
        return crescent("export --format web --out", out, *OLD, *options, status=status)

    crescent("export --format json --calendar 2027-01-25 --out", tmp_path / "fixed.json")
    return run


def as_on_overlayfs(monkeypatch):
    """No folder that was there before the export can be renamed."""
    monkeypatch.setattr(web_folder, "exchange", lambda _new, _old: False)


def kills(out, work, tmp_path, monkeypatch):
    """A copy of each state in which a kill before some file operation would leave the site."""
    states = {}

    def watched(operation):
        def note_first(*arguments, **options):
            state = frozenset(contents(out).items()), frozenset(out.rglob("*"))
            states.setdefault(state)
            return operation(*arguments, **options)

        return note_first

    with monkeypatch.context() as patch:
        for name in OPERATIONS:
            patch.setattr(os, name, watched(getattr(os, name)))
        work()
    for number, (files, paths) in enumerate(states):
        copy, files = tmp_path / f"killed-{number}", dict(files)
        copy.mkdir()
        for name in sorted(str(path.relative_to(out)) for path in paths):
            if name in files:
                (copy / name).write_bytes(files[name])
            else:
                (copy / name).mkdir()
        yield copy


def seen_by_a_player(site):
    """Every number and day that the index offers, looked up as the game does."""
    if not (site / "index.html").exists():
        return None
    script = (site / "index.html").read_text().split('"')[1]
    assert (site / script).exists()
    assert (site / script).parents[1].joinpath("crescent/crescent.js").exists()
    index = read_json(site / "data/index.json")

    def deal_at(key, number):
        chunk = read_json(site / f"data/packs/{key}/{(number - 1) // index['chunk_size']}.json")
        return next(deal["id"] for deal in chunk["deals"] if deal["number"] == number)

    seen = {
        (pack, number): deal_at(pack, number)
        for pack, count in index["packs"].items()
        for number in range(1, count + 1)
    }
    for month in site.glob("data/calendar/*.json"):
        for date, deal in read_json(month)["days"].items():
            if date <= index["calendar"]["last"]:
                places = read_json(site / f"data/ids/{deal[: 1 + index['id_digits']]}.json")
                seen[date] = deal_at(*places["deals"][deal])
                assert seen[date] == deal
    return seen


@pytest.mark.parametrize(
    ("start", "change", "can_swap"),
    [
        ("nothing", "grown", True),
        ("repository", "grown", True),
        ("export", "grown", True),
        ("export", "renumbered", True),
        ("export", "grown", False),
    ],
)
def test_a_kill_leaves_the_old_site_or_the_new(
    publish, release, tmp_path, monkeypatch, start, change, can_swap
):
    out = tmp_path / "site"
    if start == "export":
        publish(out)
    elif start == "repository":
        (out / ".git").mkdir(parents=True)
    release(2)
    if not can_swap:
        as_on_overlayfs(monkeypatch)
    old, old_data = seen_by_a_player(out), contents(out / "data")
    killed = list(kills(out, lambda: publish(out, *CHANGES[change]), tmp_path, monkeypatch))
    new, new_data = seen_by_a_player(out), contents(out / "data")
    assert new != old
    assert len(killed) > 2
    for site in killed:
        assert seen_by_a_player(site) in (old, new)
        assert not [name for name in contents(site) if ".tmp" in name]
        if can_swap:
            assert contents(site / "data") in (old_data, new_data)
        publish(site, *CHANGES[change])
        assert contents(site / "data") == new_data
        assert (site / "index.html").read_bytes() == (out / "index.html").read_bytes()
        assert not list(site.glob(".crescent-*"))


def test_file_by_file_a_renumbered_site_ends_as_a_new_one_would(publish, tmp_path, monkeypatch):
    as_on_overlayfs(monkeypatch)
    publish(tmp_path / "site", "--limit", 9)
    for name in ("site", "new"):
        publish(tmp_path / name, *CHANGES["renumbered"])
    assert contents(tmp_path / "site") == contents(tmp_path / "new")


@pytest.mark.parametrize("is_a_disk", [False, True])
def test_the_next_export_clears_up_after_a_killed_one(publish, tmp_path, monkeypatch, is_a_disk):
    def refuse(*_paths):
        raise OSError(errno.EXDEV, "Invalid cross-device link")

    publish(out := tmp_path / "site")
    if is_a_disk:
        monkeypatch.setattr(Path, "rename", refuse)
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "rmtree", lambda *_, **__: None)
        publish(out)
    (leftover,) = tmp_path.rglob(".crescent-*")
    assert leftover.is_relative_to(out) == is_a_disk
    publish(out, *CHANGES["grown"])
    assert not leftover.exists()


def test_every_file_is_on_disk_before_it_is_part_of_the_site(publish, tmp_path, monkeypatch):
    publish(out := tmp_path / "site")
    synced = set()

    def note(descriptor):
        if read_json(out / "data/index.json")["packs"]["easy"] == 3:
            synced.add(os.fstat(descriptor).st_ino)

    monkeypatch.setattr(os, "fsync", note)
    publish(out, *CHANGES["grown"])
    assert {path.stat().st_ino for path in out.glob("data/**/*")} <= synced


def test_a_site_that_a_power_cut_has_emptied_is_mended(publish, tmp_path):
    publish(out := tmp_path / "site")
    whole = contents(out)
    for name in whole:
        (out / name).write_bytes(b"")
    publish(out)
    assert contents(out) == whole


def test_two_exports_do_not_write_one_site_at_once(publish, tmp_path):
    publish(out := tmp_path / "site")
    held = os.open(out, os.O_RDONLY)
    fcntl.flock(held, fcntl.LOCK_EX)
    assert "another export is writing" in publish(out, status=2).err
    os.close(held)
