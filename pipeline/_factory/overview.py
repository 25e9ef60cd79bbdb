"""The closing summary: counts, win rates and where the files are."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from crescent_core.solver import VERDICTS
from pipeline._grading.levels import PACKS
from pipeline._phrases import percent
from pipeline._store.store import Store

_COLUMNS = "{:<8}{:>11}{:>11}{:>11}{:>19}"


def summary_lines(store: Store, page: Path | None) -> Iterator[str]:
    yield _COLUMNS.format("Pack", "Deals", "Solved", "Hints win", "Random player wins")
    for pack in PACKS:
        yield _pack_line(store, pack)
    yield ""
    verdicts = dict(store.scan_deals().group_by("verdict").len().collect(engine="streaming").rows())
    deals = sum(verdicts.values())
    counts = ", ".join(f"{verdicts.get(verdict, 0):,} {verdict}" for verdict in VERDICTS)
    rules = f"--redeals {store.manifest.redeals}, edition {store.manifest.edition}"
    yield f"Stored:  {deals:,} in all: {counts} ({rules})"
    yield f"Packs:   {store.layout.packs}"
    if store.has_shards:
        yield f"Shards:  {store.layout.deals}"
    if page:
        yield f"Report:  {page}"


def _pack_line(store: Store, pack: str) -> str:
    solved, hint_wins, random_wins, random_games = (
        store.scan_pack(pack)
        .select(pl.col("verdict").eq("won"), "hint_won", "random_wins", "random_games")
        .sum()
        .collect(engine="streaming")
        .row(0)
    )
    deals = store.manifest.packs[pack].count
    rates = [_rate(solved, deals), _rate(hint_wins, deals), _rate(random_wins, random_games)]
    return _COLUMNS.format(pack, f"{deals:,}", *rates)


def _rate(wins: int, games: int) -> str:
    return percent(wins / games) if games else "-"
