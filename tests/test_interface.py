"""The pipeline as a library. docs/python.md has more, which test_manual.py runs."""

import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

import pipeline
from crescent_core import BoardError, InputError, deal
from tests.cli.running import crescent
from tests.factory.stores import STORED_RUNS, truncate
from tests.report.synthetic import build, imported, row, write_store


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setattr("pipeline._report.write_report", lambda *_: {"sources": []})
    return shutil.copytree(STORED_RUNS / "format-2", tmp_path / "data")


def on_a_thread(function, *arguments, **options):
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(function, *arguments, **options).result()


def test_each_function_returns_what_its_command_prints_and_prints_nothing(data, tmp_path, capfd):
    twin, out = shutil.copytree(data, tmp_path / "twin"), tmp_path / "out.csv"
    run = {"reports": tmp_path / "reports", "jobs": 1}
    for name, options in {
        "build": {**run, "deals": 17},
        "nightly": {**run, "date": "2027-01-07", "per_level": "any=1"},
        "verify": {"jobs": 1},
        "status": {"max_age": 10**6, "calendar": "2027-01-01"},
        "export": {"out": out, "format": "csv", "limit": 2},
    }.items():
        result = on_a_thread(getattr(pipeline, name), data, **options)
        assert capfd.readouterr() == ("", "")
        flags = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
        printed = crescent(name, "--data", twin, "--json", *flags).out
        assert json.loads(printed.replace(str(twin), str(data))) == result
    assert result == {"out": str(out), "deals": len(pl.read_csv(out))}


def test_it_tells_of_its_work_when_asked(data, tmp_path, capfd):
    pipeline.export(data, tmp_path / "out", format="json", verbose=True)
    assert capfd.readouterr().err.startswith("Wrote ")


def test_a_night_on_a_thread_stops_at_its_time_and_the_next_finishes_it(
    data, tmp_path, monkeypatch
):
    clock = iter(range(10**9))
    monkeypatch.setattr(
        "pipeline._jobs.stops.time", type("Time", (), {"monotonic": clock.__next__})
    )
    monkeypatch.setattr("pipeline._interface.time", type("Time", (), {"monotonic": lambda: 0}))
    night = {"data": data, "reports": tmp_path, "date": "2027-01-07", "deals": 8, "jobs": 1}
    assert not on_a_thread(pipeline.nightly, **night, minutes=0.1)["finished"]
    assert 0 < pipeline.status(data)["unfinished"]["graded"] < 8
    assert on_a_thread(pipeline.nightly, **night)["released"] == ["night-2027-01-07"]


def test_one_threads_silence_is_not_anothers(data, tmp_path, capfd, monkeypatch):
    def quiet_export_meanwhile(*_):
        options = {"data": data, "out": tmp_path / "quiet", "format": "json"}
        (thread := threading.Thread(target=pipeline.export, kwargs=options)).start()
        thread.join()
        return {"sources": [{"name": "loud", "drifted": ["won"]}]}

    monkeypatch.setattr("pipeline._report.write_report", quiet_export_meanwhile)
    pipeline.build(data, tmp_path, verbose=True)
    told = capfd.readouterr().err
    assert ("loud" in told, "quiet" in told, (tmp_path / "quiet").exists()) == (True, False, True)


def test_grade_many_gives_the_rows_of_grade_even_to_two_threads_at_once():
    boards = [deal(1, 2), deal(1, 1)]
    with ThreadPoolExecutor(2) as threads:
        tables = list(threads.map(pipeline.grade_many, [boards, iter(boards)]))
    assert tables[0].to_dicts() == tables[1].to_dicts() == list(map(pipeline.grade, boards))
    assert pipeline.grade_many([]).schema == tables[0].schema
    with pytest.raises(BoardError, match=r"boards\[1\]"):
        pipeline.grade_many([boards[0], "KS"])
    with pytest.raises(InputError, match="a list of boards"):
        pipeline.grade_many(boards[0])


@pytest.mark.parametrize("shards", ["kept", "deleted"])
def test_scan_gives_what_find_lists(data, shards):
    if shards == "deleted":
        shutil.rmtree(data / "deals")
    found = crescent("find", "--data", data, "--withdrawn", "--json").rows
    assert pipeline.scan(data).collect().to_dicts() == found


def test_scan_gives_a_deal_that_two_sources_hold_once(tmp_path):
    first, second = row("hard", id="d1"), row("easy", id="d2")
    write_store(tmp_path, imported([first]), build([second, first]))
    deals = pipeline.scan(tmp_path).select("id", "pack").collect().rows()
    assert deals == [(second["id"], "easy"), (first["id"], "hard")]


@pytest.mark.parametrize("options", [{"collection": "first", "pack": "all"}, {"pack": "easy"}])
def test_parquet_holds_the_rows_of_jsonl(data, tmp_path, monkeypatch, options):
    monkeypatch.setattr("pipeline._export.files._GROUP_ROWS", 5)
    for form in ("jsonl", "parquet"):
        pipeline.export(data, tmp_path / form, format=form, calendar="2027-01-01", **options)
    lines = (tmp_path / "jsonl").read_text().splitlines()
    assert pl.read_parquet(tmp_path / "parquet").to_dicts() == list(map(json.loads, lines)) != []


def test_damage_is_a_finding_for_the_checks_and_an_error_for_the_rest(data, tmp_path):
    truncate(data / "packs" / "hard.parquet")
    assert (pipeline.status(data)["ok"], pipeline.verify(data, jobs=1)["ok"]) == (False, False)
    with pytest.raises(pipeline.CheckError, match=r"hard\.parquet"):
        pipeline.export(data, tmp_path / "out", format="json")
    with pytest.raises(pipeline.CheckError, match=r"hard\.parquet"):
        pipeline.scan(data)


@pytest.mark.parametrize(
    "options",
    [
        *({"deals": value} for value in (0, True, "5", 1.5)),
        *({"per_level": value} for value in (0, {"expert": 1}, {"hard": 1.5}, [], "hard")),
        *({"data": value} for value in (None, 3, "\0", __file__)),
        {"deals": 1, "per_level": 1},
        {"date": "tomorrow"},
        {"minutes": float("nan")},
        {"deep": "no"},
        {"jobs": 0},
        {"site": "ftp://x"},
        {"hint_command": ["ls"]},
    ],
    ids=str,
)
def test_a_wrong_option_is_an_input_error_and_writes_nothing(tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError):
        pipeline.nightly(**options)
    assert list(tmp_path.iterdir()) == []
