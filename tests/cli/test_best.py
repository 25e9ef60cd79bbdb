import subprocess
import sys

import pytest

from crescent_core import Position, deal, solve
from tests.cli.running import crescent

BOARD = deal(28)
BUDGET = ("--nodes", 60_000)


@pytest.mark.parametrize("best", ["moves", "redeals"])
@pytest.mark.parametrize("after", ["", "R"])
def test_the_best_win_is_that_of_the_python_interface(best, after):
    options = ["--after", after] * bool(after)
    (row,) = crescent("solve", "-", "--best", best, *BUDGET, *options, "--json", stdin=BOARD).rows
    answer = solve(BOARD, after=after, nodes=60_000, best=best)
    assert vars(answer).items() <= row.items()
    assert Position.start(BOARD).after(f"{after} {row['solution']}").won


def test_a_win_is_called_the_best_possible_only_when_that_is_proved():
    assert ": the best found" in crescent("solve", "-", "--best", "moves", *BUDGET, stdin=BOARD).out
    nearly_won = " ".join(solve(BOARD).solution.split()[:-3])
    out = crescent("solve", "-", "--best", "moves", "--after", nearly_won, stdin=BOARD).out
    assert ": the best possible" in out


def test_another_goal_is_refused():
    assert "'moves', 'redeals'" in crescent("solve", "-", "--best", "time", status=2).err


@pytest.mark.parametrize("arguments", [["hint", BOARD], ["solve", "-"]])
def test_a_command_for_one_deal_imports_no_heavy_library_but_numba(arguments):
    program = "import sys; from pipeline._cli.app import run; run(); print(*sys.modules)"
    command = [sys.executable, "-c", program, *arguments]
    loaded = set(subprocess.check_output(command, input=BOARD, text=True).split())
    assert "numba" in loaded
    assert not loaded & {"joblib", "polars", "pyarrow", "rich"}
