"""The solver beside the native baseline: the same fresh deals, one core each, one after the other.

Run `python -m benchmarks.solver` on an idle Linux machine with g++.
"""

import argparse
import resource
import time
from pathlib import Path

from matplotlib.ticker import PercentFormatter

from benchmarks.baseline import BASELINE_NODES, Run, run_baseline
from crescent_core import deal, solve
from crescent_core.solver import DEEP_NODES, DEFAULT_NODES
from pipeline._drawing.images import house_style, render
from pipeline._grading.measurements import warm_up
from pipeline._report.chart_style import Chart
from pipeline._statistics import rate_interval

_SMALLER_BUDGETS = {
    "Baseline": (20_000, 50_000, 200_000),
    "Crescent": (7_000, 12_000, 25_000, 50_000),
}
_COLOURS = {"Crescent": "#1b7f5a", "Baseline": "#b4552d"}


def run_solver(boards: list[str], redeals: int, nodes: int) -> Run:
    """The time includes shortening each solution and its replay by the reference rules."""
    started = time.process_time()
    answers = [solve(board, redeals=redeals, nodes=nodes) for board in boards]
    verdicts: list[str] = [answer.verdict for answer in answers]
    solutions = [answer.solution for answer in answers]
    return Run(nodes, verdicts, solutions, time.process_time() - started)


def deepen(run: Run, boards: list[str], redeals: int) -> Run:
    """The run again with the deep budget for its open deals, as `crescent deepen` does."""
    open_deals = [at for at, verdict in enumerate(run.verdicts) if verdict == "unknown"]
    deep = run_solver([boards[at] for at in open_deals], redeals, DEEP_NODES)
    verdicts, solutions = list(run.verdicts), list(run.solutions)
    for at, verdict, solution in zip(open_deals, deep.verdicts, deep.solutions, strict=True):
        verdicts[at], solutions[at] = verdict, solution
    return Run(DEEP_NODES, verdicts, solutions, run.seconds + deep.seconds)


def draw_chart(runs: dict[str, list[Run]], subtitle: str, path: Path) -> None:
    with house_style():
        chart = Chart(("Share won against CPU time", subtitle), _COLOURS)
        for name, series in runs.items():
            times, shares = (
                [run.milliseconds() for run in series],
                [run.share("won") for run in series],
            )
            chart.axes.plot(times, shares, "o-", color=_COLOURS[name], markersize=4)
        chart.axes.set_xlim(left=0)
        chart.axes.set_xlabel("Milliseconds a deal; each point is one budget")
        chart.axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        chart.axes.grid(axis="y")
        path.write_bytes(render(chart.figure, path.suffix[1:]))


def print_bounds(run: Run) -> None:
    deals = len(run.verdicts)
    won, unrefuted = run.verdicts.count("won"), deals - run.verdicts.count("unwinnable")
    for name, count in (("at least", won), ("at most", unrefuted)):
        low, high = rate_interval(count, deals)
        print(f"Winnable: {name} {count / deals:.2%} (95% interval {low:.2%} to {high:.2%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=31001)
    parser.add_argument("--redeals", type=int, default=4)
    parser.add_argument("--chart", type=Path, help="also run smaller budgets and draw this file")
    parser.add_argument("--no-baseline", action="store_true")
    options = parser.parse_args()
    boards = [deal(options.seed, number) for number in range(1, options.deals + 1)]
    runs: dict[str, list[Run]] = {name: [] for name in _COLOURS}
    smaller = _SMALLER_BUDGETS if options.chart else dict.fromkeys(runs, ())

    def note(name: str, run: Run) -> None:
        runs[name].append(run)
        print(name, run, flush=True)

    if not options.no_baseline:
        for nodes in (*smaller["Baseline"], BASELINE_NODES):
            note("Baseline", run_baseline(boards, options.redeals, nodes))
    warm_up()
    for nodes in (*smaller["Crescent"], BASELINE_NODES, DEFAULT_NODES):
        note("Crescent", run_solver(boards, options.redeals, nodes))
    if options.chart:
        draw_chart(
            runs, f"{len(boards):,} deals, {options.redeals} redeals, one core", options.chart
        )
    note("Crescent", deepen(runs["Crescent"][-1], boards, options.redeals))
    print_bounds(runs["Crescent"][-1])
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MiB")


if __name__ == "__main__":
    main()
