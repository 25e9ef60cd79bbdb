"""Questions about the released shards of a folder, given as a list for each source."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

import polars as pl

from pipeline._store.layout import Layout
from pipeline._store.manifest import Manifest
from pipeline._store.shards import Shard, inspect_shards, with_gaps


def gaps_in(shards: dict[str, list[Shard]], manifest: Manifest, layout: Layout) -> Iterator[str]:
    sources = manifest.sources
    for source, own in shards.items():
        for gap in with_gaps(own, sources[source].deals):
            if isinstance(gap, range):
                yield f"{layout.shards(source)} has no shard for deals {gap[0]:,} to {gap[-1]:,}"


def damage_in(shards: dict[str, list[Shard]]) -> list[str]:
    return [damage for each in shards.values() for damage in inspect_shards(each)[1].values()]


def holding_any(shards: dict[str, list[Shard]], deals: pl.DataFrame) -> dict[str, list[Shard]]:
    numbers = dict(deals.group_by("source").agg(pl.col("number").sort()).iter_rows())
    return {
        source: [
            shard
            for shard in shards[source]
            if bisect_left(numbers[source], shard.first) < bisect_right(numbers[source], shard.last)
        ]
        for source in shards
        if source in numbers
    }
