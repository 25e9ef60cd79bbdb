"""Sums and counts over a store's deals. They are streamed, so any number of deals fits in memory.

Three sets of deals take part. Promises are about the packs. Figures by level cover the stored
deals of that level. Figures of random deals cover only deals that nothing has selected.
"""

from collections import defaultdict
from typing import Any

import polars as pl

from pipeline._grading.levels import ANY
from pipeline._store.store import Store

from .samples import Sample
from .schema import Rates
from .scores import Scores

Samples = dict[str, Sample]


def random_deals(store: Store) -> pl.LazyFrame:
    """A stream's shards hold all its deals. Without them, only those in `any` are unselected."""
    dealt, sharded = is_dealt(store), pl.col("source").is_in(list(store.shards))
    published = store.scan_pack(ANY).filter(dealt, ~sharded).drop("pack", "position")
    return pl.concat([published, store.scan_deals().filter(dealt, sharded)])


def is_dealt(store: Store) -> pl.Expr:
    """By a source's seed and not its kind, which a deep search changes."""
    sources = store.manifest.sources
    return pl.col("source").is_in([name for name in sources if sources[name].seed is not None])


def samples_by(column: str, deals: pl.LazyFrame, scores: Scores) -> dict[Any, Samples]:
    """The samples of some scores for each value of a column. Those of any other value are empty."""
    sums = {
        name: pl.struct(deals=score.count(), total=score.sum(), squares=(score * score).sum())
        for name, score in ((name, pl.col(name)) for name in scores)
    }
    groups = deals.select(column, **scores).group_by(column).agg(**sums)
    return defaultdict(
        lambda: dict.fromkeys(scores, Sample()),
        {
            row[column]: {name: Sample(**row[name]) for name in scores}
            for row in groups.collect(engine="streaming").iter_rows(named=True)
        },
    )


def samples_of(deals: pl.LazyFrame, scores: Scores) -> Samples:
    return samples_by("all", deals.with_columns(all=pl.lit("all")), scores)["all"]


def rates_of(samples: Samples) -> Rates:
    return {name: sample.estimate() for name, sample in samples.items()}


def counts_of(deals: pl.LazyFrame, *values: str | pl.Expr) -> pl.DataFrame:
    """Each combination of some values, with its number of `deals`."""
    return deals.group_by(values).agg(deals=pl.len().cast(pl.Int64)).collect(engine="streaming")
