"""Runs commands in this process on real grades, each computed once for the whole session."""

import json
import signal
from typing import NamedTuple

import pytest

import pipeline._report
from crescent_core.solver import Answer
from pipeline._cli.app import run
from pipeline._factory import run as factory_run
from pipeline._grading.aimed_grader import AimedGrader
from pipeline._grading.calibration import calibration_path, load_grader
from pipeline._grading.crowd_grader import CrowdGrader
from pipeline._grading.ladder_grader import LadderGrader
from pipeline._grading.measurements import LADDER, solution_columns
from pipeline._jobs.stops import Stopped
from pipeline._store.atomic import write_text
from tests.factory.remembered_work import remembering_checks

real_measure, real_measure_by_crowd = LadderGrader.measure, CrowdGrader.measure
real_measure_aimed, real_deal_of = AimedGrader.measure, AimedGrader.deal_of
NOBODY_WON = {
    **solution_columns(Answer("unknown", None, 1)),
    **{f"{player}_wins": 0 for player in LADDER},
}


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def measured():
    """What the graders have measured so far."""
    return {}


@pytest.fixture
def graded(measured, monkeypatch):
    """The boards that this process was asked to grade.

    Unknown deals are rare and slow. Under grader 1 and `--nodes 1`, those that hints lose stand in.
    """
    boards = []

    def measure(grader, start, nodes, *, hint, known):
        board, redeals = start.board, start.redeals_left
        boards.append(board)
        if (board, redeals) not in measured:
            measured[board, redeals] = real_measure(grader, start)
        row = measured[board, redeals]
        return (row | NOBODY_WON if nodes == 1 and not row["hint_won"] else row) | known

    def remembering(real):
        def measure(grader, start, nodes, *, hint, known):
            boards.append(start.board)
            origin = {column: known.get(column) for column in ("source", "number", "name")}
            facts = str(sorted((known | dict.fromkeys(origin)).items()))
            if (key := (grader.model_dump_json(), nodes, facts)) not in measured:
                measured[key] = real(grader, start, nodes, known=known)
            return measured[key] | origin

        return measure

    def deal_of(grader, *order):
        """Only the deal counts as graded, not the candidates before it."""
        before = len(boards)
        if (key := (grader.model_dump_json(), *order)) not in measured:
            measured[key] = real_deal_of(grader, *order)
        boards[before:] = [measured[key]["board"]]
        return {
            name: value for name, value in measured[key].items() if name not in ("source", "number")
        }

    monkeypatch.setattr(LadderGrader, "measure", measure)
    monkeypatch.setattr(CrowdGrader, "measure", remembering(real_measure_by_crowd))
    monkeypatch.setattr(AimedGrader, "measure", remembering(real_measure_aimed))
    monkeypatch.setattr(AimedGrader, "deal_of", deal_of)
    with remembering_checks():
        yield boards


@pytest.fixture
def reported(built, monkeypatch):
    """The stores that a report was asked for. Drawing it is slow, and tested with the report."""
    stores = []

    def write_report(data, _reports, _site):
        stores.append(data)
        return json.loads((built.reports / "summary.json").read_text())

    monkeypatch.setattr(pipeline._report, "write_report", write_report)
    return stores


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def crescent(graded, reported, data, tmp_path, capsys, request):
    """`crescent("build --deals 8")` works on `data` with one worker, and must exit with 0.

    A new folder gets the newest grader, unless the test is marked `grader(1)` or the like.
    """
    marked = request.node.get_closest_marker("grader")

    def command(line, *more, data=data, status=0, grader=marked and marked.args[0]):
        name, *options = line.split()
        arguments = [name, "--data", data, "--jobs", 1]
        if name in ("build", "nightly", "regrade"):
            arguments += ["--reports", tmp_path / "reports"]
        if name in ("build", "nightly", "import") and grader and _is_new(data):
            arguments += ["--grader", grader]
        capsys.readouterr()
        outcome = Outcome(
            run(list(map(str, arguments + options + list(more)))), *capsys.readouterr()
        )
        assert outcome.status == status, outcome.err
        return outcome

    return command


def _is_new(data):
    return not any((data / name).exists() for name in ("packs/manifest.json", "deals/journal.json"))


@pytest.fixture
def unbroken(crescent, tmp_path_factory):
    """The folder that these commands make when nothing disturbs them."""

    def folder(*lines):
        other = tmp_path_factory.mktemp("unbroken")
        for line in lines:
            crescent(line, data=other)
        return other

    return folder


@pytest.fixture
def stopped(crescent, graded, monkeypatch):
    """Run a command that gets Ctrl-C once it has graded some deals."""

    def run(line, after):
        complete = factory_run.complete

        def complete_or_stop(*arguments):
            if len(graded) == after:
                raise Stopped(signal.SIGINT)
            return complete(*arguments)

        graded.clear()
        with monkeypatch.context() as patch:
            patch.setattr(factory_run, "complete", complete_or_stop)
            crescent(line, status=128 + signal.SIGINT)
        graded.clear()

    return run


@pytest.fixture
def recalibrate(data):
    """Give the folder other bands: by default, one for hard that none of its deals lie in."""

    def write(folder=data, hard=(88, 94)):
        changed = load_grader(4, version=3).model_copy(update={"hard": hard})
        write_text(calibration_path(4, folder, 3), changed.model_dump_json())

    return write


@pytest.fixture
def recalibrate_grader_1(data):
    """Give the folder a calibration of grader 1 under which `empty` gets no deals.

    Without easy, the hints win all of medium, which breaks its promise from the seventh deal on.
    """

    def write(empty, folder=data):
        easy_below, hard_from = {"easy": (0, 0), "medium": (100, 0), "hard": (100, 100)}[empty]
        changed = load_grader(4, version=1).model_copy(
            update={"easy_below": easy_below, "hard_from": hard_from}
        )
        write_text(calibration_path(4, folder, 1), changed.model_dump_json())

    return write
