import json
import os
from functools import wraps
from pathlib import Path

import pytest

import pipeline
from crescent_core import InputError
from pipeline._cli.commands import COMMANDS, load
from pipeline._config import OPTIONS, TABLES, keys_of
from tests.cli.running import crescent
from tests.site.conftest import SETTINGS
from tests.site.published import published


def test_numbers_and_dates_mean_what_the_site_shows(settings):
    settings.write_text(SETTINGS + "limit = 5\nweek = 'rising'")
    assert crescent("export").err.startswith("Using the settings of crescent.toml.")
    numbers, dates = published()
    for name, deal in (("hard:1", numbers["hard:1"]), ("2027-01-09", dates["2027-01-09"])):
        for command in ("hint", "play", "withdraw"):
            assert crescent(command, name, "--json").rows[0]["id"] == deal
    (by_position,) = crescent("hint", "hard:1", "--order", "position", "--json").rows
    assert by_position["id"] != numbers["hard:1"]
    assert "has 5 deals" in crescent("solve", "hard:6", status=2).err
    assert "runs from 2027-01-04 to" in crescent("hint", "2026-01-01", status=2).err
    assert "no date 2027-02-30" in crescent("hint", "2027-02-30", status=2).err
    settings.unlink()
    assert "--calendar" in crescent("hint", "2027-01-09", status=2).err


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
        assert crescent("--config", named, "export").rows[0]["deals"] == 40
    else:
        monkeypatch.setenv("CRESCENT_CONFIG", str(named))
        crescent("export")
    assert len(published(tmp_path / "site")[0]) == 40


def test_python_takes_no_file_unasked(settings):
    assert pipeline.status()["calendar"] is None
    assert pipeline.status(config=settings)["calendar"] is not None
    with pytest.raises(InputError, match="needs --out and --format"):
        pipeline.export()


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
    noting = wraps(pipeline.nightly)(lambda **keys: seen.update(keys) or {"report": None})
    monkeypatch.setattr(pipeline, "nightly", noting)
    crescent("nightly", *line.split())
    assert seen == expected | {"verbose": True}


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
        ("[export]\ncalendar = 20270104", "[export] calendar: "),
        ("[export]\nout = 3", "[export] out: "),
        ("[export]\nno-solutions = 'yes'", "true or false"),
        ("[nightly]\nper-level = 0", "[nightly] per-level: "),
        ("[export]\nlimit = '2'", "without quotes"),
        ("[nightly]\njobs = true", "[nightly] jobs: "),
        ("[nightly]\njobs = [1]", "[nightly] jobs: jobs must be a whole number"),
        ("max-age = -1", ": max-age: "),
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


def test_the_file_knows_every_command_and_option_of_the_command_line():
    flags = {flag for name in COMMANDS for each in load(name).params for flag in each.opts}
    keys = {f"--{key}" for name in OPTIONS for key in keys_of(name)}
    assert (TABLES, keys) == (tuple(COMMANDS), {flag for flag in flags if flag.startswith("--")})


def test_a_named_file_must_exist(settings):
    assert "typo.toml" in crescent("--config", "typo.toml", "status", status=2).err
    assert crescent("--config", os.devnull, "status").err == ""
    crescent("export")
    line = "export --format web --out site"
    assert crescent("--config", os.devnull, *line.split()).err.startswith("Warning: ")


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
    assert ("few:1" in served[1][0], served[1][1]) == (True, {})
