"""All of a folder's deals as one table, whether a pack, a shard or a collection holds them."""

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import islice

import polars as pl

from pipeline._errors import CheckError
from pipeline._grading.columns import Row
from pipeline._grading.levels import PACKS
from pipeline._ratings.kept import kept_ratings
from pipeline._store.store import Store

from .withdrawals import is_withdrawn

KEY = "_key"
"""A deal's source and its number there, as one integer that rises in the order of grading."""

_ROWS_AT_ONCE = 20_000

RATING_COLUMNS: dict[str, type] = {
    "plays": int,
    "wins": int,
    "rating": float,
    "low": float,
    "high": float,
}
_RATED_AT_ONCE = 5000


class StoredDeals:
    """A search reads a few columns of all deals with `scan`, then the chosen deals with `rows`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._ratings = rating_table(store)
        self.schema = store.scan_packs().with_columns(withdrawn=False).collect_schema()
        if self._ratings is not None:
            self.schema.update(self._ratings.schema)

    def scan(self, columns: Collection[str]) -> pl.LazyFrame:
        """At least these columns and `KEY`. Checksums are left to `rows`: they take too long."""
        return self._completed(self._store.scan_deals(check=False), columns)

    def once_each(self) -> pl.LazyFrame:
        """Whole deals, in the order of grading. One that two sources gave is the published copy."""
        self._store.scan_deals()  # Refuses damaged shards.
        keys = self.scan(["id"]).select("id", KEY).collect(engine="streaming")
        copies = keys.filter(pl.col("id").is_duplicated()).join(self._places, on=KEY, how="left")
        spare = copies.sort(pl.col("pack").is_null(), KEY).filter(~pl.col("id").is_first_distinct())
        deals = self.scan(self.schema).filter(~pl.col(KEY).is_in(spare[KEY].implode()))
        return deals.sort(KEY).select(self.schema.names())

    def rows(self, keys: pl.Series, columns: list[str]) -> Iterator[pl.DataFrame]:
        """These columns of the deals, in the order of their keys, a part at a time."""
        for start in range(0, len(keys), _ROWS_AT_ONCE):
            wanted = keys.slice(start, _ROWS_AT_ONCE).to_frame(KEY)
            places = wanted.select(
                source=pl.lit(pl.Series(self._sources)).gather(pl.col(KEY) // 2**32),
                number=pl.col(KEY) % 2**32,
            )
            near = self._store.scan_deals(near=places)
            found = (
                self._completed(near, columns, wanted[KEY])
                .select(KEY, *columns)
                .collect(engine="streaming")
            )
            if not self._store.is_current_edition():
                raise CheckError(f"{self._store.data} got a new edition meanwhile: ask again")
            yield wanted.join(found, on=KEY, maintain_order="left").drop(KEY)

    def with_ids(self, ids: list[str]) -> pl.DataFrame:
        """The whole deals in the order of these ids, as far as they are stored."""
        self._store.scan_deals()  # Refuses damaged shards, in which a deal would seem missing.
        wanted = pl.DataFrame({"id": ids}, {"id": pl.String})
        keys = (
            self.scan(["id"]).select("id", KEY).filter(pl.col("id").is_in(wanted["id"].implode()))
        )
        in_order = wanted.join(keys.collect(engine="streaming"), on="id", maintain_order="left")
        return pl.concat(
            [pl.DataFrame(schema=self.schema), *self.rows(in_order[KEY], self.schema.names())]
        )

    def _completed(
        self, deals: pl.LazyFrame, columns: Collection[str], keys: pl.Series | None = None
    ) -> pl.LazyFrame:
        if self._collected_only is not None:
            deals = pl.concat([deals, self._collected_only.lazy()])
        if keys is not None:
            # First, so that it runs inside the scan: a later filter keeps each shard's texts alive.
            deals = deals.filter(self._key.is_in(keys.implode()))
        deals = deals.with_columns(self._key, withdrawn=is_withdrawn(self._store))
        if "pack" in columns or "position" in columns:
            places = self._places
            if keys is not None:
                places = places.filter(pl.col(KEY).is_in(keys.implode()))
            deals = deals.join(places.lazy(), on=KEY, how="left").cast({"pack": pl.String})
        if self._ratings is not None and {*columns} & {*self._ratings.columns} - {"id"}:
            deals = deals.join(self._ratings.lazy(), on="id", how="left")
        return deals

    @property
    def _key(self) -> pl.Expr:
        source = pl.col("source").cast(pl.Enum(self._sources)).to_physical().cast(pl.Int64)
        return (source * 2**32 + pl.col("number")).alias(KEY)

    @cached_property
    def _sources(self) -> list[str]:
        collected = [] if self._collected_only is None else list(self._collected_only["source"])
        return list(dict.fromkeys([*self._store.manifest.sources, *collected]))

    @cached_property
    def _places(self) -> pl.DataFrame:
        pack = pl.col("pack").cast(pl.Enum(PACKS))
        places = self._store.scan_packs().select(self._key, pack, "position")
        return places.collect(engine="streaming")

    @cached_property
    def _collected_only(self) -> pl.DataFrame | None:
        """The deals in no pack that a collection has kept after their shards were deleted."""
        store = self._store
        held = [] if store.has_every_shard else store.scan_collections()
        if not held:
            return None
        rows = pl.concat(held).unique("id", maintain_order=True).collect()
        ids = store.scan_deals(check=False).select("id")
        elsewhere = ids.filter(pl.col("id").is_in(rows["id"].implode())).collect(engine="streaming")
        return rows.join(elsewhere, on="id", how="anti")


def rating_table(store: Store) -> pl.DataFrame | None:
    """`id` and those columns for each rated deal, or None if the folder keeps no ratings."""
    ratings = kept_ratings(store)
    return None if ratings is None else ratings.table.select("id", *RATING_COLUMNS)


def with_ratings(rows: Iterator[Row], ratings: pl.DataFrame | None) -> Iterator[Row]:
    """The columns are null for a deal that nobody played, and absent without a table."""
    if ratings is None:
        yield from rows
        return
    while part := list(islice(rows, _RATED_AT_ONCE)):
        ids = pl.DataFrame({"id": [row["id"] for row in part]})
        rated = ids.join(ratings, on="id", how="left", maintain_order="left").to_dicts()
        yield from (row | rating for row, rating in zip(part, rated, strict=True))
