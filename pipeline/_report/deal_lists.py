"""The rows of the page's table: the start of each pack and of each collection."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from pipeline._catalog.collections import collection_deals, collections_of
from pipeline._drawing.links import game_link
from pipeline._grading.columns import Row
from pipeline._grading.levels import PROMISES
from pipeline._ratings.kept import kept_ratings
from pipeline._store.store import Store
from pipeline._store.withdrawals import count_withdrawn, is_withdrawn

from .labels import COLLECTIONS_SHOWN
from .scores import clear_level

MOST_ROWS = 6000
"""More would fit the file, but a phone is slow to lay them out."""


class DealList(NamedTuple):
    """`deals` counts all that are not withdrawn. `rows` may hold only the first of them."""

    title: str
    deals: int
    rows: list[Row]

    @property
    def is_whole(self) -> bool:
        return len(self.rows) == self.deals


def deal_lists(store: Store, site: str) -> list[DealList]:
    found = list(_lists(store))
    shares = fair_shares([deals for _, _, deals, _ in found], MOST_ROWS)
    ratings = kept_ratings(store)
    lists = []
    for (title, name, deals, scan), share in zip(found, shares, strict=True):
        rows = scan.drop("solution").with_columns(clear_level(store)).head(share).collect()
        if ratings:
            rated = ratings.table.select("id", "rating")
            rows = rows.join(rated, on="id", how="left", maintain_order="left")
        linked = [
            row | {"link": game_link(site, row, name, row["step"])} for row in rows.to_dicts()
        ]
        lists.append(DealList(title, deals, linked))
    return lists


def shortened(lists: Sequence[DealList], rows: int) -> list[DealList]:
    shares = fair_shares([len(each.rows) for each in lists], rows)
    return [
        each._replace(rows=each.rows[:share]) for each, share in zip(lists, shares, strict=True)
    ]


def fair_shares(sizes: Sequence[int], room: int) -> list[int]:
    """Short lists are whole, and the long ones share what room is left alike."""
    shares = [0] * len(sizes)
    for served, at in enumerate(sorted(range(len(sizes)), key=sizes.__getitem__)):
        shares[at] = min(sizes[at], room // (len(sizes) - served))
        room -= shares[at]
    return shares


def _lists(store: Store) -> Iterator[tuple[str, str | None, int, pl.LazyFrame]]:
    """Each list's title, its name if it is a collection, and its deals: counted, and unread."""
    stands = ~is_withdrawn(store)
    for pack, withdrawn in count_withdrawn(store).items():
        first = store.scan_pack(pack).head(MOST_ROWS + withdrawn).filter(stands)
        deals = store.manifest.packs[pack].count - withdrawn
        yield PROMISES[pack].title, None, deals, first.with_columns(step="position")
    for collection in collections_of(store)[:COLLECTIONS_SHOWN]:
        rows = collection_deals(store, collection).filter(stands)
        yield collection.title_en, collection.name, len(rows), rows.head(MOST_ROWS).lazy()
