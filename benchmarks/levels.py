"""Do the levels hold on fresh deals, under other playout seeds, and for a player from outside?

Run `python -m benchmarks.levels`.
"""

import argparse
import time
from contextlib import closing
from functools import partial
from typing import Any

import polars as pl

from benchmarks import rule_of_thumb
from crescent_core import Position, deal
from pipeline._grading.calibration import load_grader
from pipeline._grading.levels import LEVELS
from pipeline._grading.measurements import warm_up
from pipeline._jobs.workers import Workers

_OUTSIDER_GAMES = 40


def examine(number: int, seed: int, redeals: int) -> dict[str, Any]:
    board, calibration = deal(seed, number), load_grader(redeals)
    started = time.process_time()
    first = calibration.grade(calibration.measure(Position.start(board, redeals)))
    seconds = time.process_time() - started
    # The solver has no seed, so it need not run twice.
    replayed = calibration.measure(Position.start(board, redeals), 1, seed=1)
    replayed["verdict"] = first["verdict"]
    again = calibration.grade(replayed)
    return {
        "level": first["level"],
        "difficulty": first["difficulty"],
        "level again": again["level"],
        "difficulty again": again["difficulty"],
        "milliseconds": 1000 * seconds,
        "hint": float(first["hint_won"]),
        "undo, graded games": first["undo_wins"] / first["undo_games"],
        "undo": again["undo_wins"] / again["undo_games"],
        "noisy": again["noisy_wins"] / again["noisy_games"],
        "random": again["random_wins"] / again["random_games"],
        "outsider": rule_of_thumb.win_rate(board, redeals, _OUTSIDER_GAMES, number),
    }


def print_findings(deals: pl.DataFrame) -> None:
    won = deals.drop_nulls("level")
    for level in LEVELS:
        rows = won.filter(pl.col("level") == level)
        print(f"{level}: {len(rows):,} deals, {len(rows) / len(won):.1%} of those won")
        for player in ("hint", "undo, graded games", "undo", "noisy", "random", "outsider"):
            rates = rows[player].to_numpy()
            margin = 1.96 * rates.std() / len(rates) ** 0.5
            print(f"  {player:<20}{rates.mean():7.1%} ± {margin:.1%}")
    ranks = won.select(pl.corr("difficulty", "difficulty again", method="spearman")).item()
    kept = (won["level"] == won["level again"]).to_numpy().mean()
    print(f"Graded again: rank correlation {ranks:.3f}, {kept:.1%} keep their level.")
    print(f"The random player wins 1 in {1 / deals['random'].to_numpy().mean():.1f} of all deals.")
    print(f"Hints win {deals['hint'].to_numpy().mean():.1%} of all deals.")
    print(f"A whole deal takes {deals['milliseconds'].to_numpy().mean():.1f} ms of CPU.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=31002)
    parser.add_argument("--redeals", type=int, default=4)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    warm_up()
    task = partial(examine, seed=options.seed, redeals=options.redeals)
    with closing(Workers(options.jobs).map(task, range(1, options.deals + 1))) as rows:
        print_findings(pl.DataFrame(list(rows), infer_schema_length=None))


if __name__ == "__main__":
    main()
