"""Is the explanation of a hard deal true? Run `python -m benchmarks.obstacles`.

The first card that it names is lifted to the top of its pile, and so is a random card of the same
depth. The grader's own games, which the explanation never sees, measure both deals again.
"""

import argparse
import random
from itertools import islice
from pathlib import Path
from statistics import fmean

from crescent_core import Position
from crescent_core.cards import PILES
from pipeline import read_pack
from pipeline._grading.deals import Row
from pipeline._grading.grader import Grader
from pipeline._grading.levels import HARD
from pipeline._grading.obstacles import find_obstacles, with_card_on_top
from pipeline._jobs.workers import Workers


def falls_in_difficulty(row: Row) -> tuple[float, float]:
    """With the named card on top, and with a random one."""
    start, grader = Position.start(row["board"], row["redeals"]), Grader(redeals=row["redeals"])
    named = find_obstacles(start).blockers[0]
    falls = []
    for pile in (named.pile, random.Random(row["id"]).randint(1, PILES)):
        changed = grader.grade_board(with_card_on_top(start, pile, named.depth).board)
        falls.append(row["difficulty"] - (changed.difficulty or 100))
    return falls[0], falls[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--deals", type=int, default=300)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    rows = islice(read_pack(HARD, options.data), options.deals)
    workers = Workers(options.jobs, slow=True)
    results = workers.map("Measuring", falls_in_difficulty, rows, options.deals)
    named, others = zip(*results, strict=True)
    print(
        f"On {len(named):,} Hard deals, difficulty falls by {fmean(named):.1f} with the named card "
        f"on top, and by {fmean(others):.1f} with a random card of the same depth."
    )


if __name__ == "__main__":
    main()
