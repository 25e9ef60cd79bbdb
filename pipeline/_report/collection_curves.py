"""Each collection's difficulty, step by step."""

from collections.abc import Iterator
from math import ceil

import polars as pl

from pipeline._catalog.collections import collections_of, held_rows
from pipeline._store.store import Store
from pipeline._store.withdrawals import is_withdrawn

from .schema import CollectionFigures

_MOST_POINTS = 500


def collection_figures(store: Store) -> Iterator[CollectionFigures]:
    for collection in collections_of(store):
        rows = held_rows(store, collection).with_row_index("step", offset=1)
        standing = rows.filter(~is_withdrawn(store))
        won = standing.filter(pl.col("difficulty").is_not_null())
        stride = max(1, ceil(len(won) / _MOST_POINTS))
        points = won.gather_every(stride)
        yield {
            "name": collection.name,
            "key": collection.key,
            "title_en": collection.title_en,
            "title_ru": collection.title_ru,
            "deals": len(standing),
            "withdrawn": len(rows) - len(standing),
            "won": len(won),
            "stride": stride,
            "steps": points["step"].to_list(),
            "difficulty": points["difficulty"].to_list(),
            "levels": points["level"].to_list(),
        }
