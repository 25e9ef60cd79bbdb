"""The numbers that players see, which differ from positions in a sorted export."""

import polars as pl

from pipeline._grading.columns import Row
from pipeline._grading.levels import LEVELS
from pipeline._input.references import Order
from pipeline._store.store import Store


def exported_number(
    store: Store, row: Row, order: Order = "position", limit: int | None = None
) -> int | None:
    """The deal's number in its pack, in an export with this `--order` and `--limit`."""
    position: int | None = row["position"]
    if position is None or (limit and position > limit):
        return None
    first, positions = _shuffled_with(store, row["pack"], position, order, limit)
    return first + positions.index(position)


def position_of(store: Store, pack: str, number: int, order: Order, limit: int | None) -> int:
    first, positions = _shuffled_with(store, pack, number, order, limit)
    return positions[number - first]


def _shuffled_with(
    store: Store, pack: str, place: int, order: Order, limit: int | None
) -> tuple[int, list[int]]:
    """The first number of the release around `place`, and its positions in the export's order."""
    if order == "position" or pack not in LEVELS:
        return place, [place]
    spans = (release.packs[pack].positions for release in store.manifest.releases)
    span = next(span for span in spans if place in span)
    last = min(span[-1], limit or span[-1])
    release = store.scan_pack(pack).filter(pl.col("position").is_between(span.start, last))
    in_order = release.select("difficulty", "position").sort("difficulty", "position").collect()
    return span.start, in_order["position"].to_list()
