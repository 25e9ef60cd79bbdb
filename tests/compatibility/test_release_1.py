"""What was written against release 7c2d681 keeps working, but for the breaks in the changelog.

release-1.json has command lines with what that release gave: the exit status, the JSON keys, and
the rows where the rules and hint 1 fix them for ever.
"""

import json
import shlex
import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest

import crescent_core as core
import pipeline
from tests.cli.running import crescent

SESSION = json.loads(Path(__file__).with_name("release-1.json").read_text())
STORED_RUN = Path(__file__).parents[1] / "releases" / "format-1" / "site" / "data"


@pytest.mark.parametrize("line", SESSION, ids=lambda line: line[:40])
def test_a_command_line_ends_as_it_did(line, tmp_path, monkeypatch, graded):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "socketserver.BaseServer.serve_forever", Mock(side_effect=KeyboardInterrupt)
    )
    shutil.copytree(STORED_RUN, "old")
    Path("deals.csv").write_text(f"board,level\n{core.deal(7)},any\nKS AS,any\n")
    then = SESSION[line]
    if "{id}" in line:
        line = line.format(id=next(pipeline.read_pack("easy", "old"))["id"])
    outcome = crescent(*shlex.split(line), status=then["status"])
    if "rows.jsonl" in line:
        outcome = outcome._replace(out=Path("rows.jsonl").read_text())
    if then["keys"]:
        assert set(then["keys"]) <= outcome.rows[0].keys()
    if then["rows"]:
        for old, new in zip(then["rows"], outcome.rows, strict=True):
            assert new.items() >= old.items()


def test_the_python_names_work_as_they_did():
    board = core.deal(seed=1, number=1)
    assert board.startswith("9S3CQH4S6S4D/7CTS2C7SKC6D")
    assert core.hint(board=board, after="", redeals=4) == "8>A"
    assert core.solve(board=board, redeals=4, nodes=10, after="") == core.Answer(
        "unknown", None, 10
    )
    stored = next(pipeline.read_pack(pack="easy", data=STORED_RUN))
    graded = pipeline.grade(board=stored["board"], redeals=4, nodes=2_000_000, data=STORED_RUN)
    of_its_place = {"pack", "position", "number", "date", "withdrawn", "source", "serial", "name"}
    assert graded.keys() >= stored.keys() - of_its_place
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
    data = shutil.copytree(STORED_RUN, tmp_path / "data")
    (data / "packs" / "easy.parquet").write_text("{")
    with pytest.raises(pipeline.CheckError):
        pipeline.read_pack("easy", data)
