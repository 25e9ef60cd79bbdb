"""How near `crescent rate` comes to the truth on SIMULATED logs. No person played these games.

The truth is how often the outside judges lose each deal. Strong players choose hard deals, and
they play in two ways: by the odds of the Rasch model, or as one of the judges would, which that
model describes only roughly.

Run `python -m benchmarks.ratings`.
"""

import argparse
import io
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import expit, logit, ndtr
from scipy.stats import spearmanr

from benchmarks import judges
from benchmarks.usage import measure_command
from tests.support.processes import build_command
from tests.support.simulated_logs import Choices, Floats, choose_deals, play_by_odds
from tests.support.stored_rows import shard_rows

_GAMES_A_DEAL = 30
_LOGS = 3


def judged_deals(data: Path) -> pl.DataFrame:
    """The won deals, with each judge's chance and the truth on the scale of difficulty."""
    rows = [row for row in shard_rows(data) if row["verdict"] == "won"]
    deals = pl.DataFrame(
        {key: row[key] for key in ("id", "difficulty")}
        | {"plain": row["aim"] is None}
        | judges.win_rates(row["board"], row["redeals"])
        for row in rows
    )
    # Half a win keeps a deal that no judge won at finite odds.
    chance = deals.select(pl.mean_horizontal(*judges.JUDGES)).to_series().to_numpy()
    hardness = -logit(np.maximum(chance, 0.5 / sum(judges.JUDGES.values())))
    slope, average = np.polyfit(logit(deals["difficulty"].to_numpy() / 100), hardness, 1)
    return deals.with_columns(hardness=hardness, truth=100 * expit((hardness - average) / slope))


def play_as_judges(choices: Choices, chances: Floats, random: np.random.Generator) -> Floats:
    """The weakest third of the players win as the weakest judge does, and so on."""
    judge = np.minimum(ndtr(choices.skill) * len(judges.JUDGES), len(judges.JUDGES) - 1)
    return np.asarray(random.random(len(judge)) < chances[choices.deal, judge.astype(int)])


def figures(data: Path, deals: pl.DataFrame, games_a_player: int, way: str, seed: int) -> Floats:
    random = np.random.default_rng(seed)
    games = len(deals) * _GAMES_A_DEAL
    choices = choose_deals(deals["difficulty"].to_numpy(), games, games_a_player, random)
    won = (
        play_by_odds(choices, deals["hardness"].to_numpy(), random)
        if way == "by odds"
        else play_as_judges(choices, deals.select(*judges.JUDGES).to_numpy(), random)
    )
    log = pl.DataFrame({"player": choices.player, "deal": deals["id"][choices.deal], "won": won})
    program = str(Path(sys.executable).with_name("crescent"))
    command = [program, "rate", "-", "--data", str(data), "--json"]
    done = subprocess.run(command, input=log.write_csv().encode(), capture_output=True, check=True)
    rated = pl.read_ndjson(io.BytesIO(done.stdout)).join(deals.select("id", "truth"), on="id")
    guesses = [rated["rating"], rated["difficulty"], -rated["wins"] / rated["plays"]]
    holds = rated["truth"].is_between(rated["low"], rated["high"]).to_numpy().mean()
    return np.array([*(spearmanr(guess, rated["truth"])[0] for guess in guesses), holds])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=1_000)
    parser.add_argument("--seed", type=int, default=1511)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch, data = Path(name), Path(name) / "data"
        settings = ["--seed", options.seed, "--jobs", options.jobs]
        measure_command(*build_command(scratch, options.deals, *settings), log=scratch / "log")
        deals = judged_deals(data)
        print(f"Rank correlation with the truth, as the mean of {_LOGS} logs")
        print("| deals | players | games each | rating | difficulty | win rate | intervals hold |")
        for title, some, way, games_a_player in (
            ("all", deals, "by odds", 20),
            ("all", deals, "by odds", 3),
            ("all", deals, "as the judges", 20),
            ("plain", deals.filter("plain"), "by odds", 20),
        ):
            runs = [figures(data, some, games_a_player, way, seed) for seed in range(_LOGS)]
            *correlations, holds = np.mean(runs, axis=0)
            cells = [f"{title}, {len(some):,}", way, games_a_player]
            cells += [*(f"{value:.3f}" for value in correlations), f"{holds:.1%}"]
            print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
