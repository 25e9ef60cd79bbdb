"""Commands for the tests' hints, and what became of their processes."""

import shlex
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.web.programs import find_node

_EXAMPLES = Path(__file__).parents[2] / "examples"

JAVASCRIPT_EXAMPLE = shlex.join([find_node(), str(_EXAMPLES / "hint.js")])
PYTHON_EXAMPLE = shlex.join([sys.executable, str(_EXAMPLES / "hint.py")])


class FaultyHints:
    def __init__(self, folder):
        self._pids = folder / "pids of the hints"

    def command(self, fault="none", *boards):
        script = Path(__file__).with_name("faulty_hint.py")
        return shlex.join([sys.executable, "-S", str(script), fault, str(self._pids), *boards])

    def wait_until_one_hangs(self):
        wait_until(Path(f"{self._pids}.hanging").exists)

    def assert_all_end(self):
        pids = [int(pid) for pid in self._pids.read_text().split()]
        wait_until(lambda: not any(map(_is_running, pids)))


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def _is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False
