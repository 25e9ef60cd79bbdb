import errno
import json
import os
import re
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from crescent_core import deals
from pipeline._cli.app import COMMANDS
from tests.cli.running import MAIN, crescent

HEAVY = {"numba", "numpy", "polars", "pyarrow", "matplotlib", "joblib", "pydantic"}


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", *MAIN[1:], "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & HEAVY
    assert result.stdout.split("Get packs:")[1].split()[0] == "build"
    assert "...\n" not in result.stdout.split("Get packs:")[1]


def test_the_help_lists_every_command_in_the_manuals_order():
    shown = crescent("--help").out.partition("Get packs:")[2]
    assert re.findall(r"^  (\S+)", shown, re.MULTILINE)[: len(COMMANDS)] == list(COMMANDS)
    later = ["Run a site", "Design levels", "Build a frontend", "Work on the code", "Options"]
    assert re.findall(r"^(\w.*):$", shown, re.MULTILINE) == later


def test_hint_and_solve_import_no_library_of_the_data_folder():
    lines = f"run(['hint', {deals.deal(1)!r}]); run(['solve', '--pysol=1', '--nodes=1'])"
    script = f"import sys; from pipeline._cli.app import run; {lines}; print(*sys.modules)"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.startswith("8>A")
    assert not {"polars", "pyarrow", "matplotlib", "joblib"} & set(result.stdout.split())


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_checked_and_can_be_set_in_a_file(command, tmp_path):
    """No option takes a list of tables, so each must be refused by its own reader."""
    flags = re.findall(
        r"^  --([\w-]+)", crescent(command, "--help").out.partition("Options:")[2], re.MULTILINE
    )
    assert flags
    for flag in flags:
        (tmp_path / "settings").write_text(f"[{command}]\n{flag} = [{{}}]")
        told = crescent("--config", tmp_path / "settings", "deal", status=2).err
        assert f"[{command}] {flag} " in told


def test_a_mistyped_command_gets_a_suggestion():
    assert "Did you mean 'hint'" in crescent("hnt", status=2).err


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("nig", "nightly"),
        ("build --per", "--per-level"),
        ("export --format js", "json\njsonl"),
        ("export --pack h", "hard"),
        ("build --data d", ""),  # The shell then offers file names.
    ],
)
def test_the_shell_completes(monkeypatch, typed, offered):
    monkeypatch.setenv("_CRESCENT_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"crescent {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert crescent().out.strip() == offered


def test_windows_is_refused_in_one_line(monkeypatch):
    monkeypatch.delattr(signal, "SIGHUP")
    (line,) = crescent("deal", status=2).err.splitlines()
    assert "WSL" in line
    assert "Get packs" in crescent("--help").out


def test_version():
    assert crescent("--version").out == f"crescent {version('crescent-solitaire')}\n"


def test_a_reader_that_leaves_early_causes_no_message():
    command = [*MAIN, "deal", "--count", "1000000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().decode().strip() == deals.deal(1)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_to_a_full_disk_is_one_message():
    with Path("/dev/full").open("w") as full:
        result = subprocess.run([*MAIN, "deal"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (1, "Error: No space left on device\n")


def test_a_terminal_without_unicode_gets_escapes():
    result = subprocess.run(
        [*MAIN, "check", "Привет", "--moves", "R"],
        capture_output=True,
        env={**os.environ, "PYTHONIOENCODING": "ascii:strict"},
    )
    assert result.returncode == 2
    assert result.stderr.startswith(rb"Error: '\u041f\u0440")


@pytest.mark.parametrize(
    ("failure", "status", "message"),
    [
        (PermissionError(errno.EACCES, "Permission denied", "a\x1b"), 1, r"a\x1b: Permission"),
        (NotADirectoryError(errno.ENOTDIR, "Not a directory", "a/b"), 2, "a/b: Not a directory"),
        (ImportError("No module named 'numba'"), 2, "does not load (No module named 'numba')"),
        (MemoryError(), 1, "out of memory"),
        (KeyboardInterrupt(), 130, "Interrupted."),
    ],
)
def test_a_failure_is_one_line(monkeypatch, failure, status, message):
    def fail(*arguments):
        raise failure

    monkeypatch.setattr(deals, "deal", fail)
    (line,) = crescent("deal", status=status).err.splitlines()
    assert message in line


def test_a_closed_standard_error_leaves_only_the_results():
    command = ["sh", "-c", 'exec "$@" 2>&-', "sh", *MAIN, "play", "-", "--json", "--jobs", "2"]
    boards = "\n".join(deals.deal(1, number) for number in range(1, 11))
    result = subprocess.run(command, input=boards, stdout=subprocess.PIPE, text=True, check=True)
    assert [json.loads(line)["board"] for line in result.stdout.splitlines()] == boards.split()
