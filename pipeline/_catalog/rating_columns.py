"""What kept ratings add to a deal in `find`, `show` and the exports."""

from collections.abc import Iterator
from itertools import islice

import polars as pl

from pipeline._grading.columns import Row
from pipeline._ratings.kept import kept_ratings
from pipeline._store.store import Store

RATING_COLUMNS: dict[str, type] = {
    "plays": int,
    "wins": int,
    "rating": float,
    "low": float,
    "high": float,
}
_ROWS_AT_ONCE = 5000


def rating_table(store: Store) -> pl.DataFrame | None:
    """`id` and those columns for each rated deal, or None if the folder keeps no ratings."""
    ratings = kept_ratings(store)
    return None if ratings is None else ratings.table.select("id", *RATING_COLUMNS)


def with_ratings(rows: Iterator[Row], ratings: pl.DataFrame | None) -> Iterator[Row]:
    """The columns are null for a deal that nobody played, and absent without a table."""
    if ratings is None:
        yield from rows
        return
    while part := list(islice(rows, _ROWS_AT_ONCE)):
        ids = pl.DataFrame({"id": [row["id"] for row in part]})
        rated = ids.join(ratings, on="id", how="left", maintain_order="left").to_dicts()
        yield from (row | rating for row, rating in zip(part, rated, strict=True))
