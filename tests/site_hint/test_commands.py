"""`--hint-command` on the commands that keep a folder, with the JavaScript example as the hint."""

import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from crescent_core import Position, deal
from crescent_core.deals import deal_id
from crescent_core.hints import play_hints
from pipeline import read_pack
from pipeline._grading.levels import PACKS
from pipeline._site_hint.hint import SiteHint
from tests.export.exported import contents, read_json, read_rows
from tests.jobs.test_cluster import dask  # noqa: F401
from tests.site_hint.hints import JAVASCRIPT_EXAMPLE
from tests.support.commands import cheaply, command, try_few_deals

OWN = ("--hint-command", JAVASCRIPT_EXAMPLE)
# Even a weak hint fills these.
WIDE_BANDS = "--band easy=0..30 --band medium=30..60 --band hard=60..100"


@pytest.fixture(scope="module")
def example():
    return SiteHint.of(JAVASCRIPT_EXAMPLE).fingerprinted()


@pytest.fixture(scope="module", autouse=True)
def quick_commands(example):
    """Only the first command finds the example's fingerprint."""
    fingerprinted = SiteHint.fingerprinted

    def known(hint):
        return example if hint.launch.words == example.launch.words else fingerprinted(hint)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SiteHint, "fingerprinted", known)
        try_few_deals(patch)
        yield


@pytest.fixture(scope="module")
def built_for_site(tmp_path_factory, memory, quick_commands):
    data = tmp_path_factory.mktemp("site") / "data"
    with cheaply(memory):
        command(f"calibrate {WIDE_BANDS}", *OWN, data=data)
        command("build --per-level 1", *OWN, data=data)
    return data


@pytest.fixture
def data(built_for_site, tmp_path):
    return shutil.copytree(built_for_site, tmp_path / "data")


@pytest.fixture
def untried(tmp_path, monkeypatch):
    """Runs commands with no remembered grades, on a new folder whose bands were never tried."""
    monkeypatch.setattr("pipeline._grading.calibration._is_found", lambda *_: True)
    return lambda *line, **more: command(*line, data=tmp_path / "new", **more)


def manifest(data):
    return read_json(data / "packs/manifest.json")


def assert_promises_hold(data, hint):
    for pack in PACKS:
        for row in read_pack(pack, data):
            won = hint(Position.start(row["board"]), "").won
            assert won == row["hint_won"] == {"easy": True, "hard": False}.get(pack, won)


def test_packs_keep_their_promises_under_the_site_s_hint(crescent, data, example):
    crescent("nightly --date 2027-01-05 --deals 4", *OWN)
    crescent("verify", *OWN)
    assert_promises_hold(data, example)
    assert manifest(data)["hint_version"] == 1000
    assert manifest(data)["calibration"]["hint_fingerprint"] == example.fingerprint
    assert not any(b"hint.js" in content for content in contents(data.parent).values())


def test_every_export_says_whose_hint_it_is(crescent, example, tmp_path):
    def exported(kind):
        crescent(f"export --format {kind} --out", tmp_path / kind)
        return tmp_path / kind

    with closing(sqlite3.connect(exported("sqlite"))) as database:
        heads = [dict(database.execute("SELECT * FROM meta"))]
    for kind in ("csv", "jsonl", "parquet"):
        heads += read_rows(exported(kind), kind)
    web = exported("web") / "data"
    heads += map(read_json, (exported("json"), web / "index.json", web / "packs/easy/0.json"))
    assert {
        (int(head["hint_version"]), head["hint_owner"], head["hint_fingerprint"]) for head in heads
    } == {(1000, "site", example.fingerprint)}


def test_another_hint_or_none_is_refused_and_changes_nothing(crescent, data, faulty, tmp_path):
    (deals := tmp_path / "deals.txt").write_text(deal(99))
    before = contents(data / "packs")
    for line in (
        *("build", "build --regenerate", "nightly", f"import {deals}"),
        *("regrade", "verify", "calibrate --band hard=70..100"),
    ):
        assert "--hint-command was not given" in crescent(line, status=2).err
    assert "`crescent regrade --hint" in crescent("nightly --hint-command ''", status=2).err
    refusal = crescent("nightly --hint-command", faulty.command(), status=2).err
    assert "this one plays differently" in refusal
    assert contents(data / "packs") == before


def test_only_a_stand_in_needs_the_hint_to_withdraw(crescent, tmp_path):
    crescent("export --format json --calendar 2027-01-04 --out", tmp_path / "out")
    crescent("withdraw any:1")
    assert "--hint-command" in crescent("withdraw hard:1", status=2).err
    result = crescent("withdraw hard:1 --json", *OWN).json
    assert result["changed"] and result["stand_in"]
    crescent("withdraw hard:1 --undo")
    crescent("verify", *OWN)


def test_calibrate_keeps_the_folder_s_hint_and_its_other_bands(crescent, data, example):
    crescent("calibrate --band hard=70..100", *OWN)
    kept = manifest(data)["calibration"]
    assert (kept["hint_fingerprint"], kept["medium"]) == (example.fingerprint, [30, 60])
    assert kept["hard"] == [70, 100]


def test_a_folder_of_crescent_s_hint_refuses_a_site_s_and_a_new_one_asks_for_bands(
    crescent, tmp_path
):
    new = tmp_path / "new"
    refusal = crescent("build", *OWN, data=new, status=2).err
    assert "run `crescent calibrate --redeals 4 --hint-command CMD --data" in refusal
    crescent("build --deals 4", data=new)
    assert "for Crescent's hint" in crescent("nightly", *OWN, data=new, status=2).err


def test_regrade_moves_a_folder_to_crescent_s_hint_and_back(crescent, data):
    def grades():
        rows = (row for pack in PACKS for row in read_pack(pack, data))
        return {(row["pack"], row["id"], row["level"], row["difficulty"]) for row in rows}

    before = grades()
    crescent("regrade --hint-command ''")
    assert (manifest(data)["hint_version"], manifest(data)["edition"]) == (1, 2)
    assert_promises_hold(data, play_hints)
    crescent("regrade", *OWN)
    crescent("verify", *OWN)
    assert before <= grades()  # Beside them stand the deals that refilled a pack.


def test_a_level_that_the_hint_cannot_fill_is_named(untried, tmp_path, monkeypatch):
    monkeypatch.setattr("pipeline._factory.orders.find_deal", lambda *_: None)
    silent = shlex.join(["sh", "-c", """while read -r _; do echo '{"moves": ""}'; done"""])
    untried("calibrate --hint-command", silent)
    refusal = untried("build --per-level 1 --hint-command", silent, status=1).err
    assert "the level easy does not fill" in refusal
    assert not (tmp_path / "new/packs/easy.parquet").exists()


def test_a_crash_in_a_worker_is_told_and_the_run_can_go_on(untried, faulty):
    crashing = faulty.command("crash", deal(1, 8))
    untried("calibrate --hint-command", faulty.command())
    build = "build --per-level any=2 --hint-command"
    error = untried(build, crashing, "--jobs", 2, status=2).err
    for part in ("status 3", deal_id(deal(1, 8)), "last words", "Finished work is kept"):
        assert part in error
    faulty.assert_all_end()
    untried(build, faulty.command())
    assert "status 3" in untried("verify --hint-command", crashing, status=2).err


def test_ctrl_c_leaves_no_process(tmp_path, faulty):
    program = Path(sys.executable).with_name("crescent")
    build = [program, "build", "--hint-command", faulty.command("hang")]
    with subprocess.Popen(build, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        faulty.wait_until_one_hangs()
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    faulty.assert_all_end()


def test_a_dask_worker_plays_the_hint_and_lets_it_go(untried, tmp_path, faulty, dask):  # noqa: F811
    untried("calibrate --hint-command", faulty.command())
    build = f"build --per-level any=1 --scheduler {dask.scheduler_address} --hint-command"
    assert deal_id(deal(1, 4)) in untried(build, faulty.command("crash", deal(1, 4)), status=2).err
    untried(build, faulty.command())
    faulty.assert_all_end()
    assert_promises_hold(tmp_path / "new", SiteHint.of(faulty.command()))
