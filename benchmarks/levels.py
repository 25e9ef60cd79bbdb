"""Do the levels and the aims hold on fresh deals, for players who had no part in making them?

Run `python -m benchmarks.levels`. The CPU figure needs g++, and an idle machine.
"""

import argparse
import random
import tempfile
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import combinations, pairwise
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import polars as pl

import pipeline
from benchmarks import judges
from benchmarks.baseline import run_baseline
from benchmarks.usage import measure_command
from crescent_core import Position, deal
from crescent_core.cards import are_neighbours
from crescent_core.hints import play_hints
from crescent_core.players import play_games
from pipeline._grading.deals import Row
from pipeline._grading.levels import ANY, EASY, HARD, LEVELS, MEDIUM, PACKS
from pipeline._grading.measurements import warm_up
from pipeline._jobs.workers import Workers

_AIMS = (10, 30, 50, 70, 90, 99, 99.5)
_RESAMPLES = 200
_OTHER_SEED = 7919
_PLAIN_MOVES, _LATE_GAMES = 10, 6
_TWINS, _GAMES_ON_A_TWIN = 4, 4
_RANKS, _SUITS = "A23456789TJQK", "CDHS"


def random_twin(board: str, dice: random.Random) -> str:
    """Not the twin that the crowd plays, but any."""
    ranks = dice.choice([_RANKS, _RANKS[::-1]])
    names = str.maketrans(_RANKS + _SUITS, ranks + "".join(dice.sample(_SUITS, len(_SUITS))))
    piles = board.translate(names).split("/")
    return "/".join(dice.sample(piles, len(piles)))


def plain_opening(start: Position, dice: random.Random) -> str:
    """Ten moves, each a card home if one fits, else any move from pile to pile."""
    position, played = start, []
    for _ in range(_PLAIN_MOVES):
        from_piles = [move for move in position.legal_moves() if move[0].isdigit()]
        if not from_piles:
            break
        played.append(
            dice.choice([move for move in from_piles if move[-1].isalpha()] or from_piles)
        )
        position = position.play(played[-1])
    return " ".join(played)


def judged(row: Row) -> Row:
    """The graded deal with the judges' win rates and, in a level, with trials of its promise."""
    start = Position.start(row["board"], row["redeals"])
    rates = judges.win_rates(row["board"], row["redeals"])
    stacked = sum(are_neighbours(*pair) for pile in start.piles for pair in pairwise(pile))
    row = row | rates | {"judges": fmean(rates.values()), "stacked": stacked}
    if row["group"] not in LEVELS:
        return row | {"late hints": None, "undo on twins": None}
    dice = random.Random(f"probes {start.board}")
    twins = [Position.start(random_twin(start.board, dice), row["redeals"]) for _ in range(_TWINS)]
    undone = [play_games(twin, "undo", _GAMES_ON_A_TWIN, _OTHER_SEED) for twin in twins]
    openings = [plain_opening(start, dice) for _ in range(_LATE_GAMES)]
    return row | {
        "late hints": fmean(play_hints(start, opening).won for opening in openings),
        "undo on twins": fmean(games.wins / games.games for games in undone),
    }


def _dealt(seed: int, redeals: int, aimed: tuple[float | None, int]) -> Row:
    aim, number = aimed
    board = deal(seed, number, difficulty=aim, redeals=redeals)
    return pipeline.grade(board, redeals=redeals) | {"group": f"aim {aim}" if aim else ANY}


def _mean(column: str, group: str) -> pl.Expr:
    return pl.col(column).filter(pl.col("group") == group).mean()


def _agreement(*groups: str) -> pl.Expr:
    among = pl.col("group").is_in(groups) & pl.col("difficulty").is_not_null()
    return -pl.corr(*(pl.col(c).filter(among) for c in ("difficulty", "judges")), method="spearman")


def chance_easier(easier: str, harder: str) -> pl.Expr:
    """That the judges win more of a deal of one level than of one of the other. Ties are half."""
    both = pl.col("group").is_in([easier, harder])
    ranks, chosen = pl.col("judges").filter(both).rank(), pl.col("group").filter(both) == easier
    count = chosen.sum().cast(pl.Float64)
    return (ranks.filter(chosen).mean() - (count + 1) / 2) / (~chosen).sum()


# Each figure, and what is required of it with 4 redeals.
_FIGURES: Mapping[str, tuple[pl.Expr, str]] = {
    "the judges win Easy": (_mean("judges", EASY), ">= 0.60"),
    "the beginner wins Easy": (_mean("beginner", EASY), ">= 0.40"),
    "the judges win Medium": (_mean("judges", MEDIUM), "0.20 to 0.33"),
    "the judges win Hard": (_mean("judges", HARD), "<= 0.03"),
    "chance that they find Easy easier than Medium": (chance_easier(EASY, MEDIUM), ">= 0.99"),
    "  the same, Medium and Hard": (chance_easier(MEDIUM, HARD), ">= 0.99"),
    "hints win Easy after ten plain moves": (_mean("late hints", EASY), ">= 0.98"),
    "the few-undos player on twins of Medium": (_mean("undo on twins", MEDIUM), ">= 0.85"),
    "  the same on twins of Hard": (_mean("undo on twins", HARD), "<= 0.25"),
    "rank correlation with the judges, aims 10 to 99": (
        _agreement(*(f"aim {aim}" for aim in _AIMS[:-1])),
        ">= 0.95",
    ),
    "  the same on plain deals": (_agreement(ANY), ">= 0.78"),
    "the random player wins one plain game in": (
        _mean("random_games", ANY) / _mean("random_wins", ANY),
        "about 70",
    ),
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
        print(f"{name:<52}{value:8.3f} ± {margin:<8.3f}{_FIGURES[name][1]}")


def print_groups(deals: pl.DataFrame) -> None:
    """`shared` is the mean number of places, of 96, in which two boards hold the same card."""
    table = deals.group_by("group", maintain_order=True).agg(
        pl.len(),
        pl.col("difficulty", "solution_moves").median(),
        (100 * pl.col("crowd_wins") / pl.col("crowd_games")).mean().alias("crowd"),
        pl.col("judges", *judges.JUDGES, "hint_won").mean() * 100,
        pl.col("stacked").mean(),
        shared=pl.col("board").head(100),
    )
    shared = [fmean(_shared(*two) for two in combinations(each, 2)) for each in table["shared"]]
    with pl.Config(tbl_rows=-1, tbl_cols=-1, tbl_width_chars=200, float_precision=2):
        print(table.with_columns(shared=pl.Series(shared)))


def _shared(board: str, other: str) -> int:
    cards = (zip(*[iter(each.replace("/", ""))] * 2, strict=True) for each in (board, other))
    return sum(one == two for one, two in zip(*cards, strict=True))


def _mapped(function: Callable[[Any], Row], items: Sequence[Any], jobs: int | None) -> list[Row]:
    return list(Workers(jobs, slow=True).map("Measuring", function, items, len(items)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--per-level", type=int, default=500)
    parser.add_argument("--plain", type=int, default=2500, help="deals beyond the any pack")
    parser.add_argument("--per-aim", type=int, default=200)
    parser.add_argument("--seed", type=int, default=59123)
    parser.add_argument("--redeals", type=int, default=4)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    seed, redeals = options.seed, options.redeals
    warm_up()
    judges.win_rates(deal(0))
    with tempfile.TemporaryDirectory() as name:
        data, log = Path(name, "data"), Path(name, "log")
        build = ["build", "--data", data, "--reports", Path(name, "reports"), "--seed", seed]
        build += ["--redeals", redeals, "--per-level", options.per_level, "--jobs", 1]
        ours = 1000 * measure_command(*build, log=log).cpu_seconds / (4 * options.per_level)
        rows = [row | {"group": pack} for pack in PACKS for row in pipeline.read_pack(pack, data)]
    plain = [deal(seed + 1, number + 1) for number in range(2 * options.per_level)]
    theirs = run_baseline(plain, redeals).milliseconds()
    print(f"CPU for a published deal, start and report included: {ours:.1f} ms.")
    print(f"The baseline solves one in {theirs:.1f} ms: a ratio of {ours / theirs:.2f} (<= 0.5).")
    sizes = {None: options.plain} | dict.fromkeys(_AIMS, options.per_aim)
    aimed = [(aim, number + 1) for aim, size in sizes.items() for number in range(size)]
    rows += _mapped(partial(_dealt, seed + 1, redeals), aimed, options.jobs)
    deals = pl.DataFrame(_mapped(judged, rows, options.jobs), infer_schema_length=None)
    print_figures(deals)
    print_groups(deals)


if __name__ == "__main__":
    main()
