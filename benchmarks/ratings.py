"""Does `crescent rate` tell the truth about SIMULATED logs? No person played these games.

A deal's true hardness is how often a group of simulated players loses it. Strong players choose
hard deals, and they play in two ways: by the odds of the Rasch model, or each as one member of the
group would, which that model describes only roughly. The fit's constants were set on the judges'
games on the shipped deals, so the other players are the stricter test.

Run `python -m benchmarks.ratings`.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import expit, logit
from scipy.stats import spearmanr

from benchmarks.simulated_sites import JUDGES, OTHERS, built, levels_of, rated, with_chances
from pipeline._grading.levels import LEVELS
from tests.support.simulated_logs import Floats, as_log, choose_deals, play_as, play_by_odds

_GAMES_A_DEAL = 30
_LOGS = 5
_UNRELATED_LOGS = 100


def with_truth(deals: pl.DataFrame, group: dict[str, int]) -> pl.DataFrame:
    """Adds the group's `hardness`, and the `truth` that a rating should find."""
    deals = with_chances(deals, group)
    chance = deals.select(pl.mean_horizontal(*group)).to_series().to_numpy()
    # Half a game keeps a deal that was never won, or never lost, at finite odds.
    least = 0.5 / sum(group.values())
    hardness = -logit(chance.clip(least, 1 - least))
    slope, average = np.polyfit(logit(deals["difficulty"].to_numpy() / 100), hardness, 1)
    return deals.with_columns(
        hardness=hardness,
        truth=100 * expit((hardness - average) / slope),
        chances=deals.select(*group).to_numpy(),
    )


def accuracy(data: Path, deals: pl.DataFrame, way: str, games_a_player: int, seed: int) -> Floats:
    random = np.random.default_rng(seed)
    games = len(deals) * _GAMES_A_DEAL
    choices = choose_deals(deals["difficulty"].to_numpy(), games, games_a_player, random)
    if way == "by odds":
        won = play_by_odds(choices, deals["hardness"].to_numpy(), random)
    else:
        won = play_as(choices, deals["chances"].to_numpy(), random)
    table, _ = rated(as_log(choices, deals["id"], won), data)
    table = table.join(deals.select("id", "truth"), on="id")
    guesses = [table["rating"], table["difficulty"], -table["wins"] / table["plays"]]
    holds = pl.col("truth").is_between("low", "high").mean()
    coverage = [table.filter(pack=level).select(holds).item() for level in LEVELS]
    return np.array([*(spearmanr(guess, table["truth"])[0] for guess in guesses), *coverage])


def claims_agreement(data: Path, deals: pl.DataFrame, size: int, seed: int) -> bool:
    """About a log of so many deals, whose hardness has nothing to do with their difficulty."""
    random = np.random.default_rng([seed, size, *deals["pack"][-1].encode(), len(deals)])
    deals = deals[random.choice(len(deals), size, replace=False)]
    ambition = 0.7 * (seed % 2)
    choices = choose_deals(deals["difficulty"].to_numpy(), 40 * size, 8, random, ambition)
    won = play_by_odds(choices, random.normal(size=size), random)
    return rated(as_log(choices, deals["id"], won), data)[1].agreement is not None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--per-level", type=int, default=600)
    parser.add_argument("--seed", type=int, default=4111)
    options = parser.parse_args()
    data = built(options.seed, options.per_level)
    deals = levels_of(data)
    seeds = range(options.seed, options.seed + _UNRELATED_LOGS)

    print(f"Rank correlation with the truth, and how often intervals hold it, over {_LOGS} logs")
    print("| players | play | games each | rating | difficulty | win rate | Easy | Medium | Hard |")
    for title, group in (("judges", JUDGES), ("others", OTHERS)):
        judged = with_truth(deals, group)
        for way, each in (("by odds", 20), ("by odds", 3), ("as themselves", 20)):
            runs = [accuracy(data, judged, way, each, seed) for seed in seeds[:_LOGS]]
            correlations, coverage = np.split(np.mean(runs, axis=0), 2)
            cells = [f"{value:.3f}" for value in correlations]
            cells += [f"{value:.1%}" for value in coverage]
            print(f"| {title} | {way} | {each} |", " | ".join(cells), "|", flush=True)

    print(f"\nOf {_UNRELATED_LOGS} unrelated logs, so many claim an agreement")
    print("| deals | Easy | Medium | Hard | all |")
    for size in (30, 300):
        groups = [*(deals.filter(pack=level) for level in LEVELS), deals]
        claims = [
            sum(claims_agreement(data, some, size, seed) for seed in seeds) for some in groups
        ]
        print(f"| {size} |", " | ".join(map(str, claims)), "|", flush=True)


if __name__ == "__main__":
    main()
