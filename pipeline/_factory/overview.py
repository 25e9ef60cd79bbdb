"""The closing summary: counts, win rates and where the files are."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from crescent_core.solver import VERDICTS
from pipeline._catalog.withdrawals import count_withdrawn
from pipeline._grading.columns import Row
from pipeline._grading.levels import PACKS
from pipeline._messages import percent
from pipeline._store.manifest import Manifest
from pipeline._store.publisher import Publisher
from pipeline._store.store import Store

_COLUMNS = "{:<8}{:>11}{:>11}{:>11}{:>19}"


def run_overview(folder: Publisher, before: Manifest | None) -> Row:
    """What a run has published since `before`, and what it leaves."""
    store = folder.store(check=False) if folder.read_manifest() else None
    journal = folder.read_journal()
    new = store.manifest.releases[len(before.releases) if before else 0 :] if store else ()
    withdrawn = count_withdrawn(store) if store else dict.fromkeys(PACKS, 0)
    return {
        "data": str(folder.layout.root),
        "new_folder": before is None,
        "edition": store.manifest.edition if store else None,
        "released": [release.source for release in new],
        "unfinished": journal.unfinished.source if journal and journal.unfinished else None,
        "added": {pack: sum(release.packs[pack].count for release in new) for pack in PACKS},
        "packs": {
            pack: store.manifest.packs[pack].count - withdrawn[pack] if store else 0
            for pack in PACKS
        },
        "withdrawn": withdrawn,
    }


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
    if withdrawn := sum(count_withdrawn(store).values()):
        yield f"         {withdrawn:,} of those in the packs withdrawn"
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
