"""Do the levels hold on fresh deals, for players from outside, on twins and under another seed?

Run `python -m benchmarks.levels`. The CPU figure needs g++, and an idle machine.
"""

import argparse
from collections.abc import Mapping
from contextlib import closing
from functools import partial

import numpy as np
import polars as pl

from benchmarks import judges
from benchmarks.baseline import run_baseline
from benchmarks.probes import probe
from crescent_core import deal
from pipeline._grading.calibration import load_grader
from pipeline._grading.levels import EASY, HARD, LEVELS, MEDIUM
from pipeline._grading.measurements import warm_up
from pipeline._jobs.workers import Workers

_RESAMPLES = 200
_WEAKEST = next(iter(judges.JUDGES))


def _mean(column: str, level: str | None = None) -> pl.Expr:
    """Over the clear deals of a level, or over all deals."""
    return (pl.col(column).filter(pl.col("clear_in") == level) if level else pl.col(column)).mean()


def _agreement(wins: str) -> pl.Expr:
    won = pl.col("difficulty").is_not_null()
    return -pl.corr(pl.col("difficulty").filter(won), pl.col(wins).filter(won), method="spearman")


def chance_easier(easier: str, harder: str) -> pl.Expr:
    """That the judges win more of a deal of one level than of one of the other. Ties are half."""
    both = pl.col("clear_in").is_in([easier, harder])
    ranks, chosen = pl.col("judges").filter(both).rank(), pl.col("clear_in").filter(both) == easier
    count = chosen.sum().cast(pl.Float64)
    return (ranks.filter(chosen).mean() - (count + 1) / 2) / (~chosen).sum()


def _share(level: str) -> pl.Expr:
    return pl.col("clear_in").eq_missing(level).mean()


# Each figure, and what is required of it with 4 redeals.
_FIGURES: Mapping[str, tuple[pl.Expr, str]] = {
    "rank correlation of difficulty with the judges' wins": (_agreement("judges"), ">= 0.80"),
    f"  the same with the {_WEAKEST} alone": (_agreement(_WEAKEST), ">= 0.60"),
    **{f"  the same with the {name}": (_agreement(name), "") for name in list(judges.JUDGES)[1:]},
    "chance that the judges find Easy easier than Medium": (
        chance_easier(EASY, MEDIUM),
        ">= 0.93",
    ),
    "  the same, Medium and Hard": (chance_easier(MEDIUM, HARD), ">= 0.88"),
    "hints win Easy after ten plain moves": (_mean("late hints", EASY), ">= 0.85"),
    "the few-undos player on twins of Medium": (_mean("undo on twins", MEDIUM), ">= 0.75"),
    "  the same on twins of Hard": (_mean("undo on twins", HARD), "<= 0.25"),
    "share of all deals that is clear, in the rarest level": (
        pl.min_horizontal(map(_share, LEVELS)),
        ">= 0.08",
    ),
    "hints alone win Easy": (_mean("hints", EASY), "1"),
    "hints alone win Medium": (_mean("hints", MEDIUM), "0.30 to 0.37"),
    "hints alone win Hard": (_mean("hints", HARD), "0"),
    "the random player wins one game in": (1 / _mean("random"), "about 70"),
}


def print_figures(deals: pl.DataFrame) -> None:
    """The margins are 95% ones, from resampling the deals."""
    figures = {name: figure for name, (figure, _) in _FIGURES.items()}
    resampled = pl.concat(
        deals.sample(len(deals), with_replacement=True, seed=seed).select(**figures)
        for seed in range(_RESAMPLES)
    )
    for name, value in deals.select(**figures).row(0, named=True).items():
        margin = 1.96 * np.nanstd(resampled[name].to_numpy())
        shown = "no deals" if value is None else f"{value:7.3f} ± {margin:.3f}"
        print(f"{name:<56}{shown:<18}{_FIGURES[name][1]}")


def print_levels(deals: pl.DataFrame) -> None:
    columns = ["judges", *judges.JUDGES, "hints", "late hints", "undo on twins", "random"]
    print(f"\n{'clear':<8}{'deals':>7}{'share':>7}", *(f"{name:>13}" for name in columns))
    for level in (*LEVELS, None):
        rows = deals.filter(clear_in=level) if level else deals
        rates = (
            rows[name].mean() if level or not rows[name].has_nulls() else None for name in columns
        )
        cells = (f"{rate:13.1%}" if isinstance(rate, float) else " " * 13 for rate in rates)
        print(f"{level or 'all':<8}{len(rows):7,}{len(rows) / len(deals):7.1%}", *cells)


def print_stability(deals: pl.DataFrame) -> None:
    clear = deals.drop_nulls("clear_in")
    print(f"\nOf {len(clear):,} clear deals, these become a clear deal of another level:")
    for change, required in (("another seed", " (at most 1 in 1,000 may)"), ("a twin", "")):
        moved = clear.filter(pl.col(change) != pl.col("clear_in"))
        unclear = clear[change].null_count()
        print(f"  with {change}: {len(moved):,}{required}; {unclear:,} become unclear")
    differing = clear.filter(pl.col("twin's difficulty") != pl.col("difficulty"))
    print(f"A twin has another difficulty for {len(differing):,} of them.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=48611)
    parser.add_argument("--redeals", type=int, default=4)
    parser.add_argument("--grader", type=int, help="the newest, unless given")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--no-baseline", action="store_true")
    options = parser.parse_args()
    grader = load_grader(options.redeals, version=options.grader)
    boards = [deal(options.seed, number) for number in range(1, options.deals + 1)]
    warm_up()
    judges.win_rates(boards[0])
    with closing(Workers(options.jobs).map(partial(probe, grader=grader), boards)) as rows:
        deals = pl.DataFrame(list(rows), infer_schema_length=None)
    print(f"Grader {grader.version}, {grader.redeals} redeals, {len(deals):,} deals\n")
    print_figures(deals)
    print_levels(deals)
    print_stability(deals)
    ours = 1000 * deals["seconds"].to_numpy().mean()
    print(f"\nCPU to solve, play and grade: {ours:.1f} ms a deal.")
    if not options.no_baseline:
        theirs = run_baseline(boards, options.redeals).milliseconds()
        print(f"The baseline solves in {theirs:.1f} ms: a ratio of {ours / theirs:.2f} (<= 1.0).")


if __name__ == "__main__":
    main()
