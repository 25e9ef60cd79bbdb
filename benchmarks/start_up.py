"""A warm `crescent hint` and `crescent solve` of one deal, beside another installation's.

Run `python -m benchmarks.start_up PATH`, where PATH is that installation's `crescent` program.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from benchmarks.usage import children_cpu_seconds
from crescent_core import deal


def seconds(program: Path, arguments: list[str], board: str) -> tuple[float, float]:
    """By the clock and of CPU."""
    # The other installation must not import this one's code.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    own = program.parent == Path(sys.executable).parent
    started, cpu = time.monotonic(), children_cpu_seconds()
    subprocess.run(
        [program, *arguments],
        input=board.encode(),
        env=None if own else environment,
        capture_output=True,
        check=True,
    )
    return time.monotonic() - started, children_cpu_seconds() - cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("--runs", type=int, default=9)
    options = parser.parse_args()
    programs, board = (Path(sys.executable).with_name("crescent"), options.other), deal(32001)
    for arguments in (["hint", board], ["solve", "-"]):
        # The first run of each may compile, and is left out.
        runs = [[seconds(p, arguments, board) for p in programs] for _ in range(options.runs + 1)]
        for at, kind in enumerate(("by the clock", "of CPU")):
            ours, theirs = (median(run[which][at] for run in runs[1:]) for which in (0, 1))
            print(
                f"{arguments[0]}: {ours:.2f} s {kind} against {theirs:.2f} s ({ours / theirs:.2f})"
            )


if __name__ == "__main__":
    main()
