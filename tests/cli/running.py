"""Runs a command line in this process, as the tests of commands and of exports do."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from crescent_core import Position
from pipeline._cli.app import run
from tests.input.samples import BOARDS

MAIN = [sys.executable, "-c", "from pipeline._cli.app import main; main()"]
"""The command in a process of its own, for what only a process can show."""

LINES = "\n".join(BOARDS)


class Outcome(NamedTuple):
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


def crescent(*arguments, stdin="", status=0):
    with (
        patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()))),
        redirect_stdout(io.StringIO()) as out,
        redirect_stderr(io.StringIO()) as err,
    ):
        ending = run([str(argument) for argument in arguments])
    assert ending == status, err.getvalue()
    return Outcome(out.getvalue(), err.getvalue())


def wins(board, moves, redeals=4):
    return Position.start(board, redeals).after(moves).won
