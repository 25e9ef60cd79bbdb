"""How do the outside judges fare on the shipped collections, and on Hard beside them?

Run `python -m benchmarks.campaign`.
"""

import argparse
from itertools import islice
from pathlib import Path

import polars as pl

from benchmarks import judges
from pipeline import read_pack

_MOST_DEALS = 200


def judged(name: str, data: Path, games: int) -> pl.DataFrame:
    """Each judge's win rate on the first deals of a pack or a collection, and their mean."""
    rates = pl.DataFrame(
        {each: judges.win_rate(row["board"], each, games, row["redeals"]) for each in judges.JUDGES}
        for row in islice(read_pack(name, data), _MOST_DEALS)
    )
    return rates.with_columns(together=pl.mean_horizontal(pl.all()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--games", type=int, default=300, help="of each judge on each deal")
    options = parser.parse_args()
    names = "first-games", "expert", "hard"
    campaign, *lists = (judged(name, options.data, options.games) for name in ("campaign", *names))
    print(f"{'':<10}{'wins fall along the campaign':>30}", *(f"{name:>12}" for name in names))
    for judge in campaign.columns:
        fall = -campaign.select(pl.corr(pl.int_range(pl.len()), judge, method="spearman")).item()
        rates = (f"{deals[judge].to_numpy().mean():12.2%}" for deals in lists)
        print(f"{judge:<10}{fall:30.3f}", *rates)


if __name__ == "__main__":
    main()
