"""The pipeline as a library. docs/python.md has more, which test_manual.py runs."""

import json
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import polars as pl
import pytest

import pipeline
from crescent_core import BoardError, InputError, deal
from crescent_core.deals import deal_id
from tests.cli.running import crescent
from tests.support.commands import cheaply, command


@pytest.fixture(scope="module")
def made(tmp_path_factory, memory):
    data = tmp_path_factory.mktemp("made") / "data"
    with cheaply(memory):
        command("build --deals 16", data=data)
    return data


@pytest.fixture
def data(made, tmp_path, graded):
    """Four deals in each pack, and no lineup."""
    return shutil.copytree(made, tmp_path / "data")


@pytest.fixture
def hard(data):
    return [row["id"] for row in pipeline.read_pack("hard", data)]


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
        "status": {"max_age": 10**6},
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
    monkeypatch.setattr(
        "pipeline._interface.making.time", type("Time", (), {"monotonic": lambda: 0})
    )
    night = {"data": data, "reports": tmp_path, "date": "2027-01-07", "deals": 8, "jobs": 1}
    assert not on_a_thread(pipeline.nightly, **night, minutes=0.1)["finished"]
    assert 0 < pipeline.status(data)["unfinished"]["graded"] < 8
    assert on_a_thread(pipeline.nightly, **night)["released"] == ["night-2027-01-07"]


def test_one_threads_silence_is_not_anothers(data, tmp_path, capfd):
    def quiet_export_meanwhile(*_):
        options = {"data": data, "out": tmp_path / "quiet", "format": "json"}
        (thread := threading.Thread(target=pipeline.export, kwargs=options)).start()
        thread.join()
        return {"sources": [{"name": "loud", "drifted": ["won"]}]}

    with patch("pipeline._report.files.write_report", quiet_export_meanwhile):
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


def test_scan_gives_what_find_lists(data):
    found = crescent("find", "--data", data, "--withdrawn", "--json").rows
    assert pipeline.scan(data).collect().to_dicts() == found


def test_collect_takes_ids_numbers_boards_and_files(data, hard, tmp_path):
    (listed := tmp_path / "list.txt").write_text(f"{hard[0]}\n")
    board = next(pipeline.read_pack("easy", data))["board"]
    rows = pipeline.collect("short", pl.Series(hard[2:]), data=data, title="Short")
    assert [row["id"] for row in rows] == hard[2:]
    rows = pipeline.collect("short", ["hard:2", board, listed], data=data, append=True)
    assert [row["id"] for row in rows[2:]] == [hard[1], deal_id(board), hard[0]]
    assert rows == crescent("collect", "short", "--data", data, "--json").rows
    assert [(row["title_en"], row["count"]) for row in pipeline.collect(data=data)] == [
        ("Short", 5)
    ]
    with pytest.raises(InputError, match="at least one deal"):
        pipeline.collect("short", [], data=data, replace=True)
    assert pipeline.collect("short", data=data, remove=True) == pipeline.collect(data=data) == []


def test_withdraw_takes_a_list_and_numbers_only_once_players_have_them(data, hard, tmp_path):
    def withdrawn(text, *options, status=0):
        line = ("withdraw", "-", "--data", data, "--json", *options)
        return [row["id"] for row in crescent(*line, stdin=text, status=status).rows]

    assert withdrawn(f"{hard[0]}\nhard:2", status=2) == []
    found = crescent("find", "--data", data, "--json", "--where", f"id = '{hard[3]}'").out
    assert withdrawn(found) == [hard[3]]
    assert withdrawn(f"id\n{hard[3]}", "--undo") == [hard[3]]
    pipeline.export(data, tmp_path / "out", format="json", calendar="2027-01-04")
    (listed := tmp_path / "list.txt").write_text("2027-01-06\nhard:2\n")
    rows = pipeline.withdraw(listed, data=data, reason=" unfair ")
    assert [(row["id"], row["reason"]) for row in rows] == [(each, "unfair") for each in hard[:2]]
    # The date now shows a stand-in, and an undo means the deal that was planned for it.
    assert withdrawn("2027-01-06", "--undo") == [hard[0]]
    with pytest.raises(InputError, match="no deal with the id"):
        pipeline.withdraw(data, data=data)
    assert pipeline.scan(data).filter("withdrawn").collect()["id"].to_list() == [hard[1]]


def test_rate_takes_a_frame_or_a_path(data, hard, tmp_path):
    games = [(f"p{n}", each, n > index) for n in range(6) for index, each in enumerate(hard)]
    log = pl.DataFrame(games, ["player", "deal", "won"], orient="row")
    log.write_csv(tmp_path / "log.csv")
    table = pipeline.rate(log, data=data, keep=True)
    assert dict(table.select("id", "wins").rows()) == dict(zip(hard, (5, 4, 3, 2), strict=True))
    assert table.equals(pipeline.rate(tmp_path / "log.csv", data=data))
    assert pipeline.scan(data).collect()["rating"].count() == 4


def test_calibrate_adds_a_level_that_a_build_fills(data, tmp_path):
    result = pipeline.calibrate(data, band={"Мастер": (60, 70)}, jobs=1)
    assert (result["bands"]["мастер"], result["in_force"]) == ((60, 70), True)
    pipeline.build(data, tmp_path / "reports", per_level={"Мастер": 1}, jobs=1)
    (row,) = pipeline.read_pack("мастер", data)
    assert 60 <= row["difficulty"] <= 70


def test_report_returns_the_summary_that_it_wrote(made, tmp_path):
    summary = pipeline.report(made, tmp_path)
    assert json.loads(json.dumps(summary)) == json.loads((tmp_path / "summary.json").read_text())


def test_an_empty_option_clears_the_lineups_only_with_renumber(data, tmp_path):
    def levels(**options):
        pipeline.export(data, tmp_path / "out", format="json", **options)
        days = pipeline.scan(data).drop_nulls("date").sort("date").collect()
        return days["level"].to_list()[:2]

    assert levels(calendar="2027-01-04", week="rising") == levels() == ["easy", "easy"]
    with pytest.raises(InputError, match="--renumber"):
        levels(week="")
    assert levels(week="", renumber=True) == ["easy", "medium"]
    assert levels(daily="days", renumber=True) == []
    assert levels(daily="", renumber=True) == ["easy", "medium"]


@pytest.mark.parametrize("options", [{"collection": "first", "pack": "all"}, {"pack": "easy"}])
def test_parquet_holds_the_rows_of_jsonl(data, tmp_path, options):
    pipeline.collect("first", "hard:1", data=data)
    for form in ("jsonl", "parquet"):
        pipeline.export(data, tmp_path / form, format=form, calendar="2027-01-01", **options)
    lines = (tmp_path / "jsonl").read_text().splitlines()
    assert pl.read_parquet(tmp_path / "parquet").to_dicts() == list(map(json.loads, lines)) != []


def test_damage_is_a_finding_for_the_checks_and_an_error_for_the_rest(data, tmp_path):
    for table in data.glob("packs/**/*.parquet"):
        table.write_bytes(table.read_bytes()[:100])
    assert (pipeline.status(data)["ok"], pipeline.verify(data, jobs=1)["ok"]) == (False, False)
    with pytest.raises(pipeline.CheckError, match=r"\.parquet"):
        pipeline.export(data, tmp_path / "out", format="json")
    with pytest.raises(pipeline.CheckError, match=r"\.parquet"):
        pipeline.scan(data)


@pytest.mark.parametrize(
    "options",
    [
        *({"deals": value} for value in (0, True, "5", 1.5)),
        *({"per_level": value} for value in (0, {"hard": 1.5}, [], "hard")),
        *({"data": value} for value in (None, 3, "\0", __file__)),
        {"deals": 1, "per_level": 1},
        {"date": "tomorrow"},
        {"minutes": float("nan")},
        {"deep": "no"},
        {"jobs": 0},
        {"daily": ""},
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


def test_a_program_may_end_without_reading_its_rows(data, tmp_path):
    pipeline.export(data, tmp_path / "out", format="json", order="difficulty")
    script = f"import pipeline; rows = pipeline.read_pack('hard', {str(data)!r})"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr == b""
