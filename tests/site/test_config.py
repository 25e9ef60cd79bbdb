import json
import os
from pathlib import Path

import pytest

import pipeline
from crescent_core import InputError
from tests.cli.running import crescent
from tests.site.conftest import SETTINGS
from tests.site.published import published


@pytest.mark.usefixtures("graded")
@pytest.mark.parametrize("how", ["command", "python"])
def test_a_night_fixes_the_lineup_of_the_export_table_and_never_moves_it(settings, how):
    def night(date):
        if how == "python":
            return pipeline.nightly(date=date, deals=4, jobs=1, config=settings)
        return crescent("nightly", "--date", date, "--deals", 4, "--jobs", 1)

    night("2027-01-06")
    fixed = pipeline.scan().drop_nulls("date").select("date", "id").collect()
    assert crescent("export").err.startswith("Using the settings of crescent.toml.")
    assert dict(fixed.rows()) == published()[1] != {}
    settings.write_text(SETTINGS.replace("01-04", "01-05") + "renumber = true")
    with pytest.raises(InputError, match="to other deals"):
        pipeline.nightly(date="2027-01-07", deals=4, jobs=1, config=settings)
    assert pipeline.status()["last_night"]["date"] == "2027-01-06"


def test_a_command_that_the_file_does_not_concern_says_nothing(settings):
    assert crescent("deal").err == ""


@pytest.mark.parametrize("how", ["option", "variable", "python"])
def test_paths_are_relative_to_the_file(settings, tmp_path, monkeypatch, how):
    text = f'\ufeffdata = "data"\n{SETTINGS}json = true'.replace("\n", "\r\n")
    (named := tmp_path / "named.toml").write_bytes(text.encode())
    monkeypatch.chdir(tmp_path / "data")
    if how == "python":
        assert pipeline.export(config=named)["out"] == str(tmp_path / "site")
    elif how == "option":
        assert crescent("--config", named, "export").rows[0]["deals"] == 24
    else:
        monkeypatch.setenv("CRESCENT_CONFIG", str(named))
        crescent("export")
    assert len(published(tmp_path / "site")[0]) == 24


def test_python_takes_no_file_unasked(settings):
    assert pipeline.status()["site"] is None
    assert pipeline.status(config=settings)["site"]["out"] == "site"
    with pytest.raises(InputError, match="needs --out and --format"):
        pipeline.export()


def test_python_passes_over_what_only_the_command_line_has(settings):
    settings.write_text("port = 0\n[solve]\nnodes = 5\n[status]\njson = true\nmax-age = 0")
    assert "--max-age is 0" in pipeline.status(config=settings)["problems"][0]


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        ("[nightly]\nper-level = 10", "", {"per_level": 10}),
        ("[nightly]\nper-level = 10", "--deals 5", {"deals": 5}),
        (
            "deals = 9\n[nightly]\nper-level = {hard = 2}",
            "",
            {"per_level": {"hard": 2}},
        ),
        ("jobs = 3\nnodes = 7\n[nightly]\njobs = 2", "--deep", {"jobs": 2, "deep": True}),
        ("jobs = 3\n[build]\njobs = 2\ndeep = true", "", {"jobs": 3}),
        ("[nightly]\njobs = 2\ndeep = true", "--jobs 1", {"jobs": 1, "deep": True}),
    ],
)
def test_the_command_line_wins_and_then_the_table(settings, monkeypatch, text, line, expected):
    settings.write_text(text)
    seen = {}
    monkeypatch.setattr(pipeline, "nightly", lambda *_, **keys: seen.update(keys) or {"report": ""})
    crescent("nightly", *line.split())
    assert {
        key: seen[key] for key in ("deals", "per_level", "jobs", "nodes", "deep") if seen[key]
    } == expected


def test_another_format_does_without_the_games_results_url(settings):
    settings.write_text(SETTINGS + 'results-url = "/results"')
    crescent("export", "--format", "json", "--out", "deals.json")
    assert json.loads(Path("deals.json").read_bytes())["calendar"]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("[nigthly]", "[nigthly]. Did you mean nightly?"),
        ("report = 'r'", "'report'. Did you mean reports?"),
        ("[nightly]\nper_level = 1", "'per_level'. Did you mean per-level?"),
        ("[export]\norder = 'dificulty'", "not 'dificulty'. Did you mean difficulty?"),
        ("[export]\nweek = 'risin'", "Did you mean rising?"),
        ("[export]\npack = ['hrad']", "Did you mean hard?"),
        ("[export]\ncalendar = 20270104", "[export] calendar takes"),
        ("[export]\nout = 3", "[export] out takes"),
        ("[export]\nno-solutions = 'yes'", "true or false"),
        ("[nightly]\nper-level = 0", "[nightly] per-level takes"),
        ("[export]\nlimit = '2'", "without quotes"),
        ("[nightly]\njobs = true", "[nightly] jobs must"),
        ("[nightly]\njobs = [1]", "[nightly] jobs must be a whole number"),
        ("max-age = -1", ": max-age must"),
        ("[build]\ngrader = 2", "[build] has no option 'grader'"),
        ("data = site", "line 1"),
        ("data = 'é'", "UTF-8"),
        ("#" * 1_000_001, "at most"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_in_the_file_is_named(settings, text, told):
    settings.write_bytes(text.encode("latin-1"))
    said = crescent("status", status=2).err
    assert said.startswith("Error: crescent.toml") and told in said
    with pytest.raises(InputError, match=r"^crescent\.toml"):
        pipeline.status(config=settings)


def test_a_named_file_must_exist(settings):
    assert "typo.toml" in crescent("--config", "typo.toml", "status", status=2).err
    assert crescent("--config", os.devnull, "status").err == ""


def test_a_program_is_run_only_from_a_file_that_was_named(settings):
    settings.write_text("hint-command = 'touch ran'")
    assert "--config crescent.toml play" in crescent("play", "hard:1", status=2).err
    crescent("play", "hard:1", "--player", "random", "--games", 1)
    assert not Path("ran").exists()
    crescent("--config", settings, "play", "hard:1", status=2)
    assert Path("ran").exists()


@pytest.mark.parametrize("more", ["", "collection = 'few'\npack = 'hard'"])
def test_serve_shows_the_site_of_the_settings(settings, monkeypatch, more):
    crescent("collect", "few", "hard:1")
    settings.write_text(SETTINGS + more)
    crescent("export")
    served = []

    def look_and_stop(server):
        served.append(published(server.RequestHandlerClass.keywords["directory"]))
        raise KeyboardInterrupt

    monkeypatch.setattr("socketserver.BaseServer.serve_forever", look_and_stop)
    crescent("serve", "--port", 0)
    assert served == [published()]
    settings.unlink()
    crescent("serve", "--port", 0)
    assert ("few:1" in served[1][0], served[1][1]) == (True, served[0][1])
