"""The native solver in `baseline.cpp`, beside which CPU times are given. It needs g++."""

import json
import subprocess
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.usage import children_cpu_seconds

BASELINE_NODES = 1_000_000


class Run(NamedTuple):
    nodes: int
    verdicts: list[str]
    solutions: list[str | None]
    seconds: float  # of CPU

    def share(self, verdict: str) -> float:
        return self.verdicts.count(verdict) / len(self.verdicts)

    def milliseconds(self) -> float:
        return 1000 * self.seconds / len(self.verdicts)

    def __str__(self) -> str:
        moves = median([len(solution.split()) for solution in self.solutions if solution] or [0])
        return (
            f"{self.nodes:>12,} nodes: {self.share('won'):7.2%} won, "
            f"{self.verdicts.count('unwinnable')} unwinnable, "
            f"{self.verdicts.count('unknown')} unknown, "
            f"{self.milliseconds():.1f} ms a deal, median {moves:g} moves"
        )


def run_baseline(boards: list[str], redeals: int, nodes: int = BASELINE_NODES) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder, "baseline"), Path(__file__).with_suffix(".cpp")
        subprocess.run(["g++", "-O3", "-march=native", "-o", program, source], check=True)
        started = children_cpu_seconds()
        command = [str(program), str(nodes), str(redeals)]
        output = subprocess.check_output(command, input="\n".join(boards), text=True)
    rows = [json.loads(line) for line in output.splitlines()]
    verdicts, solutions = ([row[key] for row in rows] for key in ("verdict", "solution"))
    return Run(nodes, verdicts, solutions, children_cpu_seconds() - started)
