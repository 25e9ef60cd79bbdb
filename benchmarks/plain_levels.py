"""Do plain levels differ for players who had no part in making them, and what do they cost?

Run `python -m benchmarks.plain_levels [--redeals 3]`. The CPU figure needs g++.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import fmean, stdev

import pipeline
from benchmarks import judges
from benchmarks.baseline import run_baseline
from benchmarks.usage import measure_command
from crescent_core import deal
from pipeline._grading.levels import LEVELS, PACKS
from pipeline._grading.measurements import warm_up


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--per-level", type=int, default=150)
    parser.add_argument("--seed", type=int, default=60229)
    parser.add_argument("--redeals", type=int, default=4)
    options = parser.parse_args()
    seed, redeals, published = options.seed, options.redeals, len(PACKS) * options.per_level
    warm_up()
    with tempfile.TemporaryDirectory() as name:
        data, log = Path(name, "data"), Path(name, "log")
        build = ["build", "--plain", "--data", data, "--reports", Path(name, "reports")]
        build += ["--seed", seed, "--redeals", redeals, "--per-level", options.per_level]
        ours = 1000 * measure_command(*build, "--jobs", 1, log=log).cpu_seconds / published
        packs = {level: list(pipeline.read_pack(level, data)) for level in LEVELS}
    boards = [deal(seed + 1, number + 1) for number in range(published)]
    theirs = run_baseline(boards, redeals).milliseconds()
    print(f"CPU for a published deal, start and report included: {ours:.1f} ms.")
    print(f"The baseline solves one in {theirs:.1f} ms: a ratio of {ours / theirs:.2f} (<= 3).")
    for level, rows in packs.items():
        wins = [fmean(judges.win_rates(row["board"], redeals).values()) for row in rows]
        margin = 1.96 * stdev(wins) / len(wins) ** 0.5
        hints = fmean(row["hint_won"] for row in rows)
        print(f"{level}: the judges win {fmean(wins):.1%} ± {margin:.1%}, hints {hints:.0%}")


if __name__ == "__main__":
    main()
