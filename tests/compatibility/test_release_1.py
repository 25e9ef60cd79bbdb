"""Whatever was written against release 7c2d681 keeps working. release-1.json is never changed."""

import json
from pathlib import Path

import pytest

import crescent_core as core
import pipeline
from tests.compatibility.session import LINES, STORED_RUN, play_session

RELEASE = json.loads(Path(__file__).with_name("release-1.json").read_text())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("session")


@pytest.fixture(scope="module")
def session(folder):
    return play_session(folder)


def test_the_session_uses_every_command_and_flag():
    for command, flags in RELEASE["flags"].items():
        words = {word for line in LINES if line.startswith(command) for word in line.split()}
        assert {command, *flags} <= words


@pytest.mark.parametrize("line", LINES)
def test_a_command_line_ends_as_it_did(session, line):
    then, now = RELEASE["session"][line], session[line]
    assert now["status"] == then["status"]
    assert set(now["keys"]) >= set(then["keys"])
    for old, new in zip(then["rows"], now["rows"], strict=True):
        assert {key: new[key] for key in old} == old


@pytest.mark.usefixtures("session")
def test_the_stored_run_was_extended_and_kept_its_rows(folder):
    added = 0
    for pack in ("easy", "medium", "hard", "any"):
        then, now = (list(pipeline.read_pack(pack, data)) for data in (STORED_RUN, folder / "old"))
        assert now[: len(then)] == then
        added += len(now) - len(then)
    assert added == 5


def test_the_python_names_work_as_they_did():
    board = core.deal(seed=1, number=1)
    assert board.startswith("9S3CQH4S6S4D/7CTS2C7SKC6D")
    assert core.hint(board=board, after="", redeals=4) == "8>A"
    assert core.solve(board=board, redeals=4, nodes=10, after="") == core.Answer(
        "unknown", None, 10
    )
    stored = next(pipeline.read_pack(pack="easy", data=STORED_RUN))
    graded = pipeline.grade(board=stored["board"], redeals=4, nodes=2_000_000, data=STORED_RUN)
    assert graded.keys() >= stored.keys() - {"pack", "position", "source", "number", "name"}
    assert (graded["id"], graded["verdict"], graded["hint_won"]) == (stored["id"], "won", True)


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (core.InputError, lambda: core.deal(-1)),
        (core.BoardError, lambda: core.solve("KS")),
        (core.MalformedMoveError, lambda: core.hint(core.deal(1), after="x")),
        (core.IllegalMoveError, lambda: core.hint(core.deal(1), after="R", redeals=0)),
    ],
)
def test_the_errors_are_raised_as_they_were(error, call):
    with pytest.raises(error):
        call()


def test_a_damaged_folder_is_a_check_error(tmp_path):
    (tmp_path / "packs").mkdir()
    (tmp_path / "packs" / "manifest.json").write_text("{")
    with pytest.raises(pipeline.CheckError):
        pipeline.read_pack("easy", tmp_path)
