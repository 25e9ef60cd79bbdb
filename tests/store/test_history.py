"""Copies and restores: what is newer is taken, and nothing else passes for the newest."""

import errno
import itertools
import json
import os
import shutil
from pathlib import Path

import pytest

import pipeline
from pipeline._cli.app import run
from pipeline._grading.calibration import calibration_path, load_grader
from pipeline._store.publisher import holding
from tests.factory.stores import STORED_RUNS, edit_json, file_bytes, manifest, truncate

NIGHT, NEXT_NIGHT = (f"nightly --date 2027-02-0{day} --deals 8" for day in (1, 2))
WITHDRAW = "withdraw any:1"
CHANGES = {
    NIGHT: "night-2027-02-01",
    WITHDRAW: "the withdrawal of d",
    "collect few any:3": "collection 'few'",
    "regrade --grader 1": "edition 2",
}


@pytest.fixture
def copy_of(tmp_path):
    """A backup or a clone: of the whole folder, or of one part."""
    numbers = itertools.count()

    def copy(folder, part=""):
        target = tmp_path / f"copy-{next(numbers)}"
        shutil.copytree(folder / part, target / part)
        return target

    return copy


@pytest.fixture
def refusal(on, tmp_path):
    """What every command says that would export the folder or build on it. Its packs stay."""

    def message(folder):
        before = file_bytes(folder / "packs")
        export = f"export --format csv --out {tmp_path / 'refused.csv'}"
        lines = (export, NEXT_NIGHT, "withdraw any:3", "regrade", "deepen")
        messages = [on(folder, line, status=1).err for line in lines]
        assert not pipeline.status(folder)["ok"]
        assert file_bytes(folder / "packs") == before
        assert not (tmp_path / "refused.csv").exists()
        return messages[0]

    return message


def copy_over(source, target, *parts):
    for part in parts:
        if (source / part).is_dir():
            shutil.copytree(source / part, target / part, dirs_exist_ok=True)
        else:
            shutil.copy(source / part, target / part)


@pytest.mark.parametrize("part", ["packs", ""], ids=["packs", "whole folder"])
@pytest.mark.parametrize("change", CHANGES)
def test_an_older_copy_is_refused_and_a_repair_undoes_it(on, data, copy_of, refusal, change, part):
    backup = copy_of(data)
    on(data, change)
    published = file_bytes(data / "packs")
    copy_over(backup, data, part)
    message = refusal(data)
    assert all(text in message for text in ("older", CHANGES[change], "verify --repair"))
    assert "older" in on(data, "build --regenerate --deals 4", status=1).err
    on(data, "verify --repair")
    assert file_bytes(data / "packs") == published


@pytest.mark.parametrize("origin", ["format-1", "format-2/packs", "newest"])
def test_a_folder_of_any_kind_has_a_history_after_its_next_change(
    on, tmp_path, copy_of, refusal, exported, built, origin
):
    folder = tmp_path / "folder"
    source = built.data if origin == "newest" else STORED_RUNS / origin
    shutil.copytree(source, folder / "packs" if origin.endswith("packs") else folder)
    backup = copy_of(folder)
    on(folder, WITHDRAW)
    places = exported(folder)
    copy_over(backup, folder, "")
    assert "the withdrawal of" in refusal(folder)
    on(folder, "verify --repair")
    assert exported(folder) == places


def test_the_shards_of_the_nights_since_a_backup_are_used_again(on, data, copy_of):
    backup = copy_of(data)
    on(data, NIGHT)
    before = file_bytes(data)
    copy_over(backup, data, "")
    on(data, "verify --repair")
    assert file_bytes(data) == before


def test_a_folder_without_a_history_warns_of_nights_that_its_packs_lack(on, data, copy_of):
    backup = copy_of(data)
    on(data, NIGHT)
    shutil.rmtree(data / "deals" / "spare")  # An earlier release's is overwritten by the backup's.
    copy_over(backup, data, "")
    assert "night-2027-02-01 holds a night that the packs lack" in on(data, WITHDRAW).err


def test_older_packs_are_refused_in_a_folder_that_only_the_first_release_has_written(
    on, tmp_path, copy_of, refusal, exported
):
    folder = shutil.copytree(STORED_RUNS / "format-1", tmp_path / "folder")
    backup, places = copy_of(folder, "packs"), exported(folder)
    on(folder, NIGHT)
    shutil.rmtree(folder / "deals" / "spare")
    copy_over(backup, folder, "packs")
    assert "it lacks night-2027-02-01" in refusal(folder)
    on(folder, "verify --repair", status=1)
    shutil.rmtree(folder / "deals" / "night-2027-02-01")
    assert exported(folder) == places


def test_going_back_on_purpose(on, data, copy_of, exported):
    backup, places = copy_of(data), exported(data)
    on(data, NIGHT)
    on(data, WITHDRAW)
    copy_over(backup, data, "packs")
    assert f"on purpose, delete {data / 'deals' / 'spare'}" in on(data, NIGHT, status=1).err
    shutil.rmtree(data / "deals" / "spare")
    assert exported(data) == places
    on(data, NEXT_NIGHT)
    on(data, "verify")


@pytest.mark.parametrize("change", [*CHANGES, "withdraw --undo any:2"])
def test_newer_packs_from_a_clone_are_taken(on, data, copy_of, exported, refusal, change):
    clone, backup = copy_of(data, "packs"), copy_of(data, "packs")
    on(clone, change)
    on(clone, "collect more any:4")
    copy_over(clone, data, "packs")
    assert exported(data) == exported(clone)
    assert pipeline.status(data)["problems"] == []
    on(data, "verify --repair")
    assert file_bytes(data / "packs") == file_bytes(clone / "packs")
    copy_over(backup, data, "packs")
    assert "older" in refusal(data)


def test_a_night_is_added_to_a_new_edition_from_a_clone(on, data, copy_of, exported):
    on(clone := copy_of(data, "packs"), "regrade --grader 1")
    copy_over(clone, data, "packs")
    assert "set-aside" in on(data, NIGHT).err
    on(clone, NIGHT)
    assert exported(data) == exported(clone)


def test_an_unfinished_night_that_a_clone_has_published_is_not_run_again(on, data, copy_of):
    on(clone := copy_of(data, "packs"), NIGHT)
    edit_json(data / "deals" / "journal.json", unfinished=manifest(clone)["releases"][-1])
    copy_over(clone, data, "packs")
    released = json.loads(on(data, NEXT_NIGHT, "--json").out)["released"]
    assert released == ["night-2027-02-02"]


@pytest.mark.parametrize(("here", "there"), [(NIGHT, WITHDRAW), (WITHDRAW, "withdraw any:4")])
def test_no_command_chooses_between_two_histories(on, data, copy_of, refusal, here, there):
    on(clone := copy_of(data, "packs"), there)
    on(data, here)
    published = file_bytes(data / "packs")
    copy_over(clone, data, "packs")
    assert CHANGES[here] in refusal(data)
    assert f"Move {data / 'packs'} away" in on(data, "verify --repair", status=1).err
    assert file_bytes(data / "packs") == file_bytes(clone / "packs")
    shutil.rmtree(data / "packs")
    on(data, "verify --repair")
    assert file_bytes(data / "packs") == published


def test_nor_between_two_whole_folders(on, data, copy_of):
    on(clone := copy_of(data), WITHDRAW)
    on(data, NIGHT)
    copy_over(clone, data, "")
    shutil.rmtree(data / "packs")
    for line in ("verify --repair", "build --regenerate --deals 4"):
        assert "two histories" in on(data, line, status=1).err


def test_the_same_work_in_two_folders_is_no_fork(on, data, copy_of, exported):
    clone = copy_of(data, "packs")
    for line in ("collect few any:3", "collect few --remove", NIGHT, NEXT_NIGHT):
        on(clone, line)
    on(data, NIGHT)
    copy_over(clone, data, "packs")
    assert exported(data) == exported(clone)


@pytest.fixture
def backup_during(on, data, copy_of, monkeypatch):
    """Run a command, and copy the folder just after its commit."""

    def backup(line):
        copies, replace = [], Path.replace

        def copy_and_replace(source, target):
            if not copies and (data / ".staging" / "packs" / "manifest.json").exists():
                copies.append(copy_of(data))
            return replace(source, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", copy_and_replace)
            on(data, line)
        return copies[0]

    return backup


@pytest.mark.parametrize("part", [".staging", ""], ids=["staging", "whole folder"])
@pytest.mark.parametrize(("staged", "later"), [(WITHDRAW, NIGHT), (NIGHT, WITHDRAW)])
def test_an_old_staging_is_not_completed(on, data, backup_during, refusal, staged, later, part):
    backup = backup_during(staged)
    on(data, later)
    published = file_bytes(data / "packs")
    copy_over(backup, data, part)
    assert CHANGES[later] in refusal(data)
    on(data, "verify --repair")
    assert file_bytes(data / "packs") == published
    assert not (data / ".staging").exists()


def test_half_a_staging_replaces_no_whole_packs(on, backup_during):
    backup = backup_during(NIGHT)
    published = file_bytes(backup / "packs")
    (backup / ".staging" / "packs" / "any.parquet").unlink()
    assert "lacks any.parquet" in on(backup, "verify --repair", status=1).err
    assert file_bytes(backup / "packs") == published


@pytest.mark.parametrize(
    "files",
    [["any.parquet"], ["any.parquet", "hard.parquet"], ["manifest.json", "easy.parquet"]],
    ids=str,
)
def test_half_a_sync_is_refused_until_it_is_finished(on, data, copy_of, refusal, exported, files):
    mirror = copy_of(data, "packs")
    on(data, NIGHT)
    on(data, WITHDRAW)
    copy_over(data / "packs", mirror / "packs", *files)
    assert "finish it" in refusal(mirror)
    on(mirror, "verify --repair", status=1)
    copy_over(data, mirror, "packs")
    assert exported(mirror) == exported(data)


def test_no_manifest_is_made_up_for_packs_of_two_states(on, data, copy_of):
    mirror = copy_of(data, "packs")
    on(data, "nightly --date 2027-02-01 --deals 4")
    on(data, NEXT_NIGHT)
    copy_over(data, mirror, "packs/any.parquet")
    (mirror / "packs" / "manifest.json").unlink()
    assert "different states" in on(mirror, "verify --repair", status=1).err


def test_the_manifest_of_a_new_edition_does_not_take_in_the_old_packs(on, tmp_path, copy_of):
    on(folder := tmp_path / "folder", "build --deals 4")
    on(folder, "nightly --date 2027-02-01 --deals 4")
    on(clone := copy_of(folder), "build --regenerate --deals 4")
    copy_over(clone, folder, "packs/manifest.json")
    assert "different states" in on(folder, "verify --repair", status=1).err


def test_half_a_sync_of_packs_that_note_no_counts(on, tmp_path):
    """The stored run before its last night: `any` alone has come."""
    shutil.copytree(STORED_RUNS / "format-1" / "packs", tmp_path / "mirror" / "packs")
    old, path = manifest(tmp_path / "mirror"), tmp_path / "mirror" / "packs" / "manifest.json"
    night = old["releases"][1]["packs"]
    spans = {pack: span | {"count": 0} if pack == "any" else span for pack, span in night.items()}
    releases = [old["releases"][0], old["releases"][1] | {"packs": spans}, old["releases"][2]]
    releases[2]["packs"]["any"]["first"] = night["any"]["first"]
    packs = old["packs"] | {"any": {"count": night["any"]["first"] - 1, "sha256": "0"}}
    edit_json(path, releases=releases, packs=packs)
    assert "different states" in on(tmp_path / "mirror", "verify --repair", status=1).err


@pytest.mark.parametrize("manifest_is", ["whole", "lost"])
def test_a_regeneration_publishes_no_withdrawn_deal(on, data, exported, manifest_is):
    deal = exported(data)["any", 1]
    on(data, WITHDRAW)
    if manifest_is == "lost":
        shutil.rmtree(data / "deals")
        truncate(data / "packs" / "any.parquet")
        (data / "packs" / "manifest.json").unlink()
    on(data, "build --regenerate --seed 1 --deals 8 --grader 2")
    assert deal in [row["id"] for row in pipeline.read_pack("any", data)]
    assert deal not in exported(data).values()


@pytest.mark.parametrize("line", [WITHDRAW, "collect few any:3"])
def test_a_change_on_a_full_disk_takes_effect_only_if_it_says_so(
    on, data, copy_of, monkeypatch, line
):
    on(data, "collect other any:1")
    before, statuses = manifest(data)["attachments"], set()
    for room in itertools.count():
        folder, flushes = copy_of(data), iter(range(room))

        def flush_or_fail(_descriptor, flushes=flushes):
            if next(flushes, None) is None:
                raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", flush_or_fail)
            statuses.add(status := run([*line.split(), "--data", str(folder)]))
        with holding(folder):
            assert (manifest(folder)["attachments"] != before) == (status == 0)
        if next(flushes, None) is not None:
            break
    assert statuses == {0, 1}


@pytest.mark.parametrize("line", ["regrade", "build --regenerate --deals 4"])
def test_a_restore_without_calibration_keeps_the_folders_bands(on, tmp_path, line):
    folder = shutil.copytree(STORED_RUNS / "format-1", tmp_path / "folder")
    own = load_grader(4, version=1).model_copy(update={"hard_from": 100.0}).model_dump()
    (path := calibration_path(4, folder, 1)).parent.mkdir()
    path.write_text(json.dumps(own))
    on(folder, "regrade")
    shutil.rmtree(path.parent)
    assert f"{path} is missing" in on(folder, line).err
    assert manifest(folder)["calibration"] == own


def test_advice_to_make_a_new_edition_says_what_that_costs(on, data):
    shutil.rmtree(data / "deals")
    truncate(data / "packs" / "any.parquet")
    assert "renumbers a live site" in on(data, NIGHT, status=1).err


@pytest.mark.parametrize("key", ["history", "dropped"])
def test_a_manifest_cannot_name_a_file_elsewhere(on, data, key):
    edit_json(data / "packs" / "manifest.json", **{key: ["../../mine"]})
    assert f"is damaged ({key}.0" in on(data, WITHDRAW, status=1).err
