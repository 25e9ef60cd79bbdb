"""The solver beside the native baseline: the same fresh deals, one core each, one after the other.

Run `python -m benchmarks.solver` on an idle Linux machine with g++.
"""

import argparse
import resource
import time
from pathlib import Path
from statistics import mean, median
from typing import get_args

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from benchmarks.baseline import Run, run_baseline
from crescent_core import deal, solve
from crescent_core.solver import DEEP_NODES, DEFAULT_NODES, Answer, BestAnswer, Goal
from pipeline._drawing.images import house_style, render
from pipeline._grading.levels import rate_interval

_BASELINE_BUDGETS = (20_000, 50_000, 200_000)
_OWN_BUDGETS = (3_000, 6_000, 12_000)
_COLOURS = {"Crescent": "#1b7f5a", "Baseline": "#b4552d"}


def timed_answers(
    boards: list[str], redeals: int, nodes: int, best: Goal | None = None
) -> tuple[list[Answer], float]:
    """The time includes shortening each solution and its replay by the reference rules."""
    started = time.process_time()
    answers = [solve(board, redeals=redeals, nodes=nodes, best=best) for board in boards]
    return answers, time.process_time() - started


def as_run(nodes: int, answers: list[Answer], seconds: float) -> Run:
    verdicts: list[str] = [answer.verdict for answer in answers]
    return Run(nodes, verdicts, [answer.solution for answer in answers], seconds)


def run_solver(boards: list[str], redeals: int, nodes: int) -> Run:
    return as_run(nodes, *timed_answers(boards, redeals, nodes))


def deepen(run: Run, boards: list[str], redeals: int) -> Run:
    """The run again with the deep budget for its open deals, as `crescent solve --deep` gives."""
    open_deals = [at for at, verdict in enumerate(run.verdicts) if verdict == "unknown"]
    deep = run_solver([boards[at] for at in open_deals], redeals, DEEP_NODES)
    verdicts, solutions = list(run.verdicts), list(run.solutions)
    for at, verdict, solution in zip(open_deals, deep.verdicts, deep.solutions, strict=True):
        verdicts[at], solutions[at] = verdict, solution
    return Run(DEEP_NODES, verdicts, solutions, run.seconds + deep.seconds)


def draw_chart(runs: dict[str, list[Run]], subtitle: str, path: Path) -> None:
    with house_style():
        figure = Figure((4.6, 3.5), layout="constrained")
        axes = figure.add_subplot(title=f"Share won against CPU time\n{subtitle}")
        for name, series in runs.items():
            times, shares = (
                [run.milliseconds() for run in series],
                [run.share("won") for run in series],
            )
            axes.plot(times, shares, "o-", color=_COLOURS[name], markersize=4, label=name)
        axes.set_xlim(left=0)
        axes.set_xlabel("Milliseconds a deal; each point is one budget")
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.legend()
        axes.grid(axis="y")
        path.write_bytes(render(figure, path.suffix[1:]))


def print_bounds(run: Run) -> None:
    deals = len(run.verdicts)
    won, unrefuted = run.verdicts.count("won"), deals - run.verdicts.count("unwinnable")
    for name, count in (("at least", won), ("at most", unrefuted)):
        low, high = rate_interval(count, deals)
        print(f"Winnable: {name} {count / deals:.2%} (95% interval {low:.2%} to {high:.2%})")


def print_best(run: Run, goal: Goal, proved: int) -> None:
    used = [solution.split().count("R") for solution in run.solutions if solution]
    print(f"--best {goal}{run}, {proved} proved the best possible")
    shares = (f"{sum(n <= k for n in used) / len(run.verdicts):.1%} with {k}" for k in range(3))
    print(f"Redeals used: {mean(used):.2f} on average; won {', '.join(shares)} or fewer")


def compare(boards: list[str], redeals: int, runs: int) -> tuple[Run, Run]:
    """Each solver's run of median time. They take turns, so that both meet the same machine."""
    pairs = []
    for _ in range(runs):
        theirs, ours = run_baseline(boards, redeals), run_solver(boards, redeals, DEFAULT_NODES)
        print(f"Baseline{theirs}\nCrescent{ours}", flush=True)
        pairs.append((theirs, ours))
    ratio = median(ours.seconds / theirs.seconds for theirs, ours in pairs)
    print(f"Crescent takes {ratio:.3f} of the baseline's CPU time, the median of {runs}")
    theirs, ours = (
        sorted(each, key=Run.milliseconds)[runs // 2] for each in zip(*pairs, strict=True)
    )
    return theirs, ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=31001)
    parser.add_argument("--redeals", type=int, default=4)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--deep", action="store_true", help="also deepen the open deals")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--chart", type=Path, help="also run smaller budgets and draw this file")
    mode.add_argument("--no-baseline", action="store_true")
    mode.add_argument("--best", choices=get_args(Goal), help="measure this alone, once")
    options = parser.parse_args()
    boards = [deal(options.seed, number) for number in range(1, options.deals + 1)]
    redeals = options.redeals
    solve(deal(0), redeals=0, nodes=30_000)  # Loads the proof's code.
    solve(deal(0))
    if options.best:
        answers, seconds = timed_answers(boards, redeals, DEFAULT_NODES, options.best)
        run = as_run(DEFAULT_NODES, answers, seconds)
        proved = sum(isinstance(answer, BestAnswer) and answer.proved_best for answer in answers)
        print_best(run, options.best, proved)
    elif options.no_baseline:
        print(f"Crescent{(run := run_solver(boards, redeals, DEFAULT_NODES))}")
    else:
        baseline, run = compare(boards, redeals, options.runs)
        if options.chart:
            curves = {
                "Baseline": [
                    *(run_baseline(boards, redeals, n) for n in _BASELINE_BUDGETS),
                    baseline,
                ],
                "Crescent": [*(run_solver(boards, redeals, n) for n in _OWN_BUDGETS), run],
            }
            draw_chart(curves, f"{len(boards):,} deals, {redeals} redeals, one core", options.chart)
    if options.deep:
        print(f"Crescent{(run := deepen(run, boards, redeals))}")
    print_bounds(run)
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MiB")


if __name__ == "__main__":
    main()
