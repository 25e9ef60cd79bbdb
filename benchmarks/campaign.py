"""Do the outside judges feel the shipped collections: a rising campaign, and Expert beyond Hard?

Run `python -m benchmarks.campaign`.
"""

import argparse
from pathlib import Path

import polars as pl

from benchmarks import judges
from pipeline._grading.levels import HARD
from pipeline._store.store import Store


def judged(deals: pl.DataFrame, games: int) -> pl.DataFrame:
    """Each judge's win rate on each deal, and their mean."""
    rates = pl.DataFrame(
        {judge: judges.win_rate(board, judge, games, redeals) for judge in judges.JUDGES}
        for board, redeals in deals.select("board", "redeals").iter_rows()
    )
    return rates.with_columns(together=pl.mean_horizontal(pl.all()))


def collection(store: Store, name: str) -> pl.DataFrame:
    if (deals := store.attached("collection", name)) is None:
        raise SystemExit(f"{store.data} has no collection named {name}")
    return deals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--games", type=int, default=300, help="of each judge on each deal")
    options = parser.parse_args()
    store = Store(options.data)
    lists = collection(store, "campaign"), collection(store, "expert"), store.scan_pack(HARD)
    campaign, expert, hard = (judged(deals.lazy().collect(), options.games) for deals in lists)
    print(f"{len(campaign)} steps, {len(expert):,} Expert deals and {len(hard):,} Hard ones")
    print(f"{'':<10}{'wins fall along the campaign':>30}{'Expert':>9}{'Hard':>9}{'ratio':>8}")
    for judge in campaign.columns:
        fall = -campaign.select(pl.corr(pl.int_range(pl.len()), judge, method="spearman")).item()
        on_expert, on_hard = expert[judge].to_numpy().mean(), hard[judge].to_numpy().mean()
        print(f"{judge:<10}{fall:30.3f}{on_expert:9.2%}{on_hard:9.2%}{on_expert / on_hard:8.2f}")
    print("Required of the judges together: a rank correlation of 0.8, and a ratio of at most 0.5.")


if __name__ == "__main__":
    main()
