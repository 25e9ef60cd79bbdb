"""Time and memory of `crescent rate` on a long SIMULATED log, in each format.

Run `python -m benchmarks.ratings_speed`.
"""

import argparse
import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np
import polars as pl

import pipeline
from benchmarks.usage import measure_command
from tests.support.simulated_logs import choose_deals, play_by_odds

_GAMES_A_PLAYER = 10
_NEW_YEAR_2027, _YEAR = 1_798_761_600_000, 365 * 86_400_000


def simulated_log(data: Path, games: int) -> pl.DataFrame:
    deals = pipeline.scan(data).select("id", "difficulty").drop_nulls().collect()
    difficulty, random = deals["difficulty"].to_numpy(), np.random.default_rng(1)
    choices = choose_deals(difficulty, games, _GAMES_A_PLAYER, random)
    hardness = 0.5 + difficulty / 40 + random.normal(0, 0.5, len(deals))
    moments = pl.Series(_NEW_YEAR_2027 + random.integers(0, _YEAR, games))
    return pl.DataFrame(
        {
            "player": "player-" + pl.Series(choices.player).hash().cast(pl.String),
            "deal": deals["id"][choices.deal],
            "won": play_by_odds(choices, hardness, random),
            "time": moments.cast(pl.Datetime("ms", "UTC")).dt.to_string("%FT%T%.3fZ"),
            "moves": random.integers(1, 200, games),
        }
    )


def write_sqlite(log: pl.DataFrame, path: Path) -> None:
    with closing(sqlite3.connect(path)) as database:
        database.execute(f"CREATE TABLE games ({', '.join(log.columns)})")
        database.executemany("INSERT INTO games VALUES (?, ?, ?, ?, ?)", log.iter_rows())
        database.commit()


_WRITERS: dict[str, Callable[[pl.DataFrame, Path], object]] = {
    "csv": pl.DataFrame.write_csv,
    "jsonl": pl.DataFrame.write_ndjson,
    "parquet": pl.DataFrame.write_parquet,
    "sqlite": write_sqlite,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--games", type=int, default=10_000_000)
    parser.add_argument("--formats", nargs="+", choices=_WRITERS, default=list(_WRITERS))
    options = parser.parse_args()
    log = simulated_log(options.data, options.games)
    players, deals = log["player"].n_unique(), log["deal"].n_unique()
    print(f"{len(log):,} games, {players:,} players, {deals:,} deals")
    with tempfile.TemporaryDirectory() as name:
        path, output = Path(name) / "games", Path(name) / "output"
        for form in options.formats:
            _WRITERS[form](log, path)
            usage = measure_command("rate", path, "--data", options.data, "--json", log=output)
            print(f"{form}, {path.stat().st_size / 1e6:,.0f} MB: {usage}", flush=True)
            path.unlink()


if __name__ == "__main__":
    main()
