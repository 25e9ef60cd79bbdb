import signal
from unittest.mock import patch

import pytest

from pipeline._factory import run
from pipeline._jobs.stops import Stopped


@pytest.fixture
def unbroken(crescent, tmp_path_factory):
    """The folder that these commands make when nothing disturbs them."""

    def folder(*lines):
        other = tmp_path_factory.mktemp("unbroken") / "data"
        for line in lines:
            crescent(line, data=other)
        return other

    return folder


@pytest.fixture
def disturbed(crescent, graded):
    """Run a command in which something happens once it has graded some deals."""

    def command(line, after, happening, **options):
        carry_out = run.carry_out

        def carry_out_or_not(*arguments):
            if len(graded) == after:
                happening()
            return carry_out(*arguments)

        graded.clear()
        with patch.object(run, "carry_out", carry_out_or_not):
            outcome = crescent(line, **options)
        graded.clear()
        return outcome

    return command


@pytest.fixture
def stopped(disturbed):
    """Run a command that gets Ctrl-C once it has graded some deals."""

    def ctrl_c():
        raise Stopped(signal.SIGINT)

    return lambda line, after: disturbed(line, after, ctrl_c, status=128 + signal.SIGINT)
