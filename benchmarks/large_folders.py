"""Time and memory of the daily commands on two large folders of SYNTHETIC deals.

One has ten years of small nights, and the other a million deals. Each row has a board, an id and
a solution of its own, so that it takes as much room as a real one, and the grades of a shipped
deal. `crescent verify` would reject them. Run `python -m benchmarks.large_folders`.
"""

import argparse
import datetime
import hashlib
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import pipeline
from benchmarks.usage import folder_bytes, measure_command
from crescent_core.cards import DEALT_CARDS, PILE_SIZE
from pipeline._grading.grader import Grader
from pipeline._grading.levels import PACKS
from pipeline._store.changes import IN_TURN, Change, Release
from pipeline._store.log import DEALS, STORED
from pipeline._store.sealed import write_table
from pipeline._store.writer import holding

_SHIPPED = Path(__file__).parents[1] / "data"
_FOLDERS = {"ten-years": (3650, 40), "million": (1000, 1000)}
"""Each one's nights, and the deals of a night."""


def write_nights(data: Path, nights: int, deals: int) -> None:
    real = pipeline.scan(_SHIPPED).filter(source="seed-1").collect()
    with holding(data, create=True) as writer:
        writer.commit("its settings", Change(grader=Grader()))
        for night in range(nights):
            date = datetime.date.today() - datetime.timedelta(nights - night)
            added = dict.fromkeys(PACKS, deals // len(PACKS))
            release = Release(
                kind="night",
                source=f"night-{date}",
                date=date,
                deals=deals,
                aim=IN_TURN,
                seed=night,
            ).model_copy(update={"added": added})
            rows = _synthetic(real, release, night)
            table = write_table(writer.layout.work / "night.tmp", [rows], STORED)
            writer.log.append(Change(releases=[release]), {DEALS: table}, {"title": release.source})
    with holding(data):
        pass  # This writer sees all the nights, and derives the packs.


def _synthetic(real: pl.DataFrame, release: Release, night: int) -> pl.DataFrame:
    dice, count = np.random.default_rng(night), release.deals
    cards = dice.permuted(np.tile(DEALT_CARDS, (count, 1)), axis=1).reshape(count, -1, PILE_SIZE)
    boards = ["/".join(map("".join, piles)) for piles in cards.tolist()]
    digests = pl.Series([hashlib.sha256(board.encode()).hexdigest()[:20] for board in boards])
    place = pl.int_range(count)
    rows = real[np.arange(night * count, (night + 1) * count) % len(real)]
    solutions = [" ".join(dice.permutation(each.split()).tolist()) for each in rows["solution"]]
    return rows.with_columns(
        id="d" + digests,
        puzzle="p" + digests,
        board=pl.Series(boards),
        solution=pl.Series(solutions),
        source=pl.lit(release.source),
        serial=place + 1,
        position=(night * count + place) // len(PACKS) + 1,
        release=night,
    ).select(STORED.names()).cast(STORED)  # fmt: skip


def measure(data: Path, scratch: Path) -> None:
    today, log = datetime.date.today(), scratch / "log"
    lineup = ["--order", "difficulty", "--calendar", today]
    # Four deals take a fifth of a second to grade, so the rest is the night's own overhead.
    night = ["nightly", "--reports", scratch / "reports", "--deals", 4, "--jobs", 1, "--date"]
    steps: dict[str, list[object]] = {
        "the first export": ["export", "--format", "jsonl", "--out", scratch / "all", *lineup],
        "a night": [*night, today],
        "another night": [*night, today + datetime.timedelta(1)],
        "status": ["status", "--max-age", 1, "--min-days-left", 1],
        "withdraw": ["withdraw", "any:1"],
        "find the hardest 100": ["find", "--order", "-difficulty", "--limit", 100, "--json"],
    }
    for title, arguments in steps.items():
        print(f"  {title}: {measure_command(*arguments, '--data', data, log=log)}", flush=True)
    (scratch / "all").unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="make the folders here, unless they are there")
    parser.add_argument("--only", choices=list(_FOLDERS))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in [options.only] if options.only else _FOLDERS:
            nights, deals = _FOLDERS[name]
            data = (options.keep or Path(scratch)) / name
            if not data.exists():
                write_nights(data, nights, deals)
            size = folder_bytes(data) / 1e6
            print(f"{nights:,} nights of {deals:,} deals, {size:,.0f} MB", flush=True)
            measure(data, Path(scratch))


if __name__ == "__main__":
    main()
