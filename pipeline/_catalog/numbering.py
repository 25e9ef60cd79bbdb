"""The numbers that players see, which differ from positions in a sorted export."""

import polars as pl

from pipeline._grading.columns import Row
from pipeline._store.store import Store

from .lineup import Lineup


def release_spans(store: Store, pack: str, lineup: Lineup) -> list[range]:
    """The positions that go out, a range for each release.

    The limit comes before any sorting: the easiest part of a pack would not keep its promise.
    """
    end = (lineup.limit or store.manifest.packs[pack].count) + 1
    spans = (release.packs[pack].positions for release in store.manifest.releases)
    return [range(span.start, min(span.stop, end)) for span in spans]


def numbered(store: Store, pack: str, lineup: Lineup) -> pl.DataFrame:
    """`number`, `position` and `id` of the pack's deals that go out, withdrawn ones included.

    Each release is sorted by itself, so that a later one moves no number.
    """
    deals = store.scan_pack(pack).head(lineup.limit or store.manifest.packs[pack].count)
    if lineup.sorts(pack):
        starts = pl.Series([span.start for span in release_spans(store, pack, lineup) if span])
        release = pl.lit(starts.cast(pl.Int64)).search_sorted(pl.col("position"), "right")
        deals = deals.sort(release, "difficulty", "position")
    return deals.select("position", "id").collect().with_row_index("number", offset=1)


def exported_number(store: Store, deal: Row, lineup: Lineup) -> int | None:
    position: int | None = deal["position"]
    if position is None or (lineup.limit and position > lineup.limit):
        return None
    if not lineup.sorts(deal["pack"]):
        return position
    return int(numbered(store, deal["pack"], lineup).filter(position=position)["number"].item())


def position_of(store: Store, pack: str, number: int, lineup: Lineup) -> int:
    return numbered(store, pack, lineup)["position"][number - 1] if lineup.sorts(pack) else number
