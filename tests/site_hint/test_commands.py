"""`--hint-command` on the commands that keep a folder, with the JavaScript example as the hint."""

import csv
import json
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from crescent_core import Position, deal
from crescent_core.deals import deal_id
from crescent_core.hints import play_hints
from pipeline import read_pack
from pipeline._errors import UnpublishableError
from pipeline._factory import editions
from pipeline._grading.calibration import calibration_path, load_grader
from pipeline._site_hint.hint import SiteHint
from pipeline._site_hint.identity import fingerprint_of
from tests.cli.running import MAIN, crescent
from tests.jobs.test_cluster import dask  # noqa: F401
from tests.site_hint.hints import JAVASCRIPT_EXAMPLE

OWN = ("--hint-command", JAVASCRIPT_EXAMPLE)
PACKS = ("easy", "medium", "hard", "any")


@pytest.fixture(scope="module")
def example():
    return SiteHint.of(JAVASCRIPT_EXAMPLE).fingerprinted()


@pytest.fixture(scope="module", autouse=True)
def quick_commands(example, built):
    """Only the first command finds the example's fingerprint, and none draws a report."""
    fingerprinted = SiteHint.fingerprinted
    figures = json.loads((built.reports / "summary.json").read_text())

    def known(hint):
        return example if hint.launch.words == example.launch.words else fingerprinted(hint)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SiteHint, "fingerprinted", known)
        patch.setattr("pipeline._report.write_report", lambda *_: figures)
        yield


def lend_bands(data, hint):
    """Stands in for `calibrate`, which tries hundreds of deals. Even a weak hint fills these."""
    fingerprint = fingerprint_of(hint)
    wide = {"easy": (0, 30), "medium": (30, 60), "hard": (60, 100), "detours": 0}
    grader = load_grader(4).for_hint(fingerprint).model_copy(update=wide)
    path = calibration_path(4, data, grader.version, fingerprint)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(grader.model_dump_json())


def work(command, data, *options, status=0):
    reports = ("--reports", data.parent / "reports") * (command in ("build", "nightly", "regrade"))
    return crescent(command, "--data", data, *reports, "--jobs", 1, *options, status=status)


def manifest(data):
    return json.loads((data / "packs" / "manifest.json").read_text())


def contents(data):
    return {path: path.read_bytes() for path in data.rglob("*") if path.is_file()}


def assert_promises_hold(data, hint):
    for pack in PACKS:
        for row in read_pack(pack, data):
            won = hint(Position.start(row["board"]), "").won
            assert won == row["hint_won"] == {"easy": True, "hard": False}.get(pack, won)


@pytest.fixture(scope="module")
def built_for_site(tmp_path_factory, example, quick_commands):
    data = tmp_path_factory.mktemp("site") / "data"
    lend_bands(data, example)
    lend_bands(data, play_hints)
    work("build", data, "--per-level", 1, *OWN)
    return data


@pytest.fixture
def data(built_for_site, tmp_path):
    return shutil.copytree(built_for_site, tmp_path / "data")


def test_packs_keep_their_promises_under_the_site_s_hint(data, example):
    work("nightly", data, "--deals", 4, *OWN)
    work("deepen", data, *OWN)
    work("verify", data, *OWN)
    assert_promises_hold(data, example)
    assert manifest(data)["hint_version"] == 1000
    assert manifest(data)["calibration"]["hint_fingerprint"] == example.fingerprint
    assert not any(b"hint.js" in content for content in contents(data.parent).values())


def test_the_levels_are_filled_from_aimed_deals(data):
    assert manifest(data)["grader_version"] == 3
    aims = [row["aim"] for pack in PACKS for row in read_pack(pack, data)]
    assert aims[0] < aims[1] < aims[2]
    assert aims[3:] == [None]


def test_every_export_says_whose_hint_it_is(data, example, tmp_path):
    def exported(kind):
        crescent("export", "--data", data, "--format", kind, "--out", tmp_path / kind)
        return tmp_path / kind

    with closing(sqlite3.connect(exported("sqlite"))) as database:
        heads = [dict(database.execute("SELECT * FROM meta"))]
    heads += csv.DictReader(exported("csv").read_text().splitlines())
    heads += map(json.loads, exported("jsonl").read_text().splitlines())
    web = exported("web") / "data"
    for path in (exported("json"), web / "index.json", web / "packs" / "easy" / "0.json"):
        heads.append(json.loads(path.read_text()))
    assert {
        (int(head["hint_version"]), head["hint_owner"], head["hint_fingerprint"]) for head in heads
    } == {(1000, "site", example.fingerprint)}


def test_another_hint_or_none_is_refused_and_changes_nothing(data, faulty, tmp_path):
    (deals := tmp_path / "deals.txt").write_text(deal(99))
    before = contents(data)
    commands = [["build"], ["nightly"], ["import", deals], ["deepen"], ["verify"]]
    for command, *options in [*commands, ["verify", "--repair"]]:
        assert "no --hint-command was given" in work(command, data, *options, status=2).err
    refusal = work("nightly", data, "--hint-command", faulty.command(), status=2).err
    assert "`crescent calibrate --hint-command CMD` and then `crescent regrade --hint" in refusal
    assert contents(data) == before


def test_a_folder_of_crescent_s_hint_refuses_a_site_s(data_copy, tmp_path):
    assert "for Crescent's hint" in work("nightly", data_copy, *OWN, status=2).err
    work("build", oldest := tmp_path / "oldest", "--deals", 1, "--grader", 1)
    for command in ("nightly", "regrade", "calibrate", "verify"):
        assert "grader 1" in work(command, oldest, *OWN, status=2).err
    assert "grader 1" in work("build", tmp_path / "new", "--grader", 1, *OWN, status=2).err


def test_a_new_folder_asks_for_the_hint_s_own_calibration(tmp_path):
    refusal = work("build", tmp_path / "data", *OWN, status=2).err
    assert "run `crescent calibrate --redeals 4 --hint-command CMD --data" in refusal


def test_calibrate_keeps_the_bands_under_the_fingerprint(tmp_path, example, monkeypatch):
    monkeypatch.setattr("pipeline._grading.aimed_grader._TRIED_DEALS", 1)
    monkeypatch.setattr("pipeline._grading.aimed_grader._FEWEST_FOUND", 1)
    work("calibrate", data := tmp_path / "data", "--band", "hard=90..97", *OWN)
    own = load_grader(4, data, hint=example.fingerprint)
    assert own.bands() == load_grader(4).bands() | {"hard": (90, 97)}
    assert load_grader(4, data) == load_grader(4)


def test_a_level_that_the_hint_cannot_fill_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("pipeline._grading.aimed_grader.MOST_CANDIDATES", 20)
    silent = shlex.join(["sh", "-c", """while read -r _; do echo '{"moves": ""}'; done"""])
    lend_bands(data := tmp_path / "data", SiteHint.of(silent).fingerprinted())
    refusal = work("build", data, "--per-level", 1, "--hint-command", silent, status=1).err
    assert "the easy pack does not fill" in refusal
    assert not (data / "packs" / "easy.parquet").exists()


def test_grader_2_tells_a_weak_hint_so(tmp_path, faulty):
    options = "--grader", 2, "--deals", 12, "--hint-command", faulty.command()
    assert "too weak" in work("calibrate", tmp_path / "data", *options, status=1).err


def test_grader_2_tells_a_strong_hint_so(tmp_path):
    solver = (
        "import json, sys; from crescent_core import solve\n"
        "for asked in map(json.loads, sys.stdin):\n"
        "    won = solve(asked['board'], redeals=asked['redeals'], after=asked['moves'])\n"
        "    print(json.dumps({'moves': won.solution or ''}), flush=True)"
    )
    command = shlex.join([sys.executable, "-c", solver])
    options = "--grader", 2, "--deals", 3, "--hint-command", command
    assert "too strong" in work("calibrate", tmp_path / "data", *options, status=1).err


def test_regrade_moves_a_folder_to_crescent_s_hint_and_back(data, example):
    def grades():
        rows = (row for pack in PACKS for row in read_pack(pack, data))
        return [(row["pack"], row["id"], row["level"], row["difficulty"]) for row in rows]

    before = grades()
    assert "to Crescent's hint" in work("regrade", data).err
    assert (manifest(data)["hint_version"], manifest(data)["edition"]) == (1, 2)
    assert "hint_fingerprint" not in manifest(data)["calibration"]
    assert_promises_hold(data, play_hints)
    shutil.rmtree(data / "calibration")
    assert "crescent calibrate" in work("regrade", data, *OWN).err
    work("verify", data, *OWN)
    assert {*before} <= {*grades()}  # Beside them stand the deals that refilled a pack.


def test_regrade_needs_neither_the_shards_nor_the_earlier_hint(data, tmp_path, monkeypatch):
    work("regrade", whole := shutil.copytree(data, tmp_path / "whole"))
    shutil.rmtree(data / "deals")
    regrade = editions._regrade

    def break_a_promise_unless_afresh(run, settings, afresh=()):
        if not afresh:
            raise UnpublishableError
        return regrade(run, settings, afresh)

    monkeypatch.setattr(editions, "_regrade", break_a_promise_unless_afresh)
    work("regrade", data)
    work("verify", data)
    for pack in PACKS:
        ids = [[row["id"] for row in read_pack(pack, each)] for each in (data, whole)]
        assert ids[0] == ids[1]


def test_regrade_never_mends_a_shard_with_the_wrong_hint(data):
    next((data / "deals" / "seed-1").glob("*.parquet")).write_bytes(b"damaged")
    assert "only the folder's earlier hint" in work("regrade", data, status=2).err


def test_a_lost_manifest_does_not_come_back_as_crescent_s(data, example):
    shutil.rmtree(data / "deals")
    (data / "packs" / "manifest.json").unlink()
    assert "give its --hint-command" in work("verify", data, "--repair", status=1).err
    work("verify", data, "--repair", *OWN)
    assert manifest(data)["calibration"]["hint_fingerprint"] == example.fingerprint


def test_a_crash_in_a_worker_loses_no_graded_deal(tmp_path, faulty):
    data, crashing = tmp_path / "data", faulty.command("crash", deal(1, 4))
    lend_bands(data, SiteHint.of(faulty.command()).fingerprinted())
    options = "--deals", 4, "--hint-command"
    error = work("build", data, *options, crashing, "--jobs", 2, status=2).err
    for part in ("status 3", deal_id(deal(1, 4)), "last words", "Finished work is kept"):
        assert part in error
    faulty.assert_all_end()
    (shard,) = (data / "deals" / "seed-1").glob("*.parquet")
    assert shard.name == "0000000001-0000000003.parquet"
    work("build", data, *options, faulty.command())
    assert shard.exists()
    failing = faulty.command("crash", next(read_pack("any", data))["board"])
    assert "status 3" in work("verify", data, "--hint-command", failing, status=2).err


def test_ctrl_c_leaves_no_process(tmp_path, faulty):
    command = ["build", "--data", tmp_path / "data", "--hint-command", faulty.command("hang")]
    with subprocess.Popen([*MAIN, *command], cwd=tmp_path, stderr=subprocess.PIPE) as process:
        faulty.wait_until_one_hangs()
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    faulty.assert_all_end()


def test_a_dask_worker_plays_the_hint_and_lets_it_go(tmp_path, faulty, dask):  # noqa: F811
    data = tmp_path / "data"
    lend_bands(data, SiteHint.of(faulty.command()).fingerprinted())
    options = "--deals", 4, "--scheduler", dask.scheduler_address, "--hint-command"
    error = work("build", data, *options, faulty.command("crash", deal(1, 4)), status=2).err
    assert deal_id(deal(1, 4)) in error
    work("build", data, *options, faulty.command())
    faulty.assert_all_end()
    assert_promises_hold(data, SiteHint.of(faulty.command()))
