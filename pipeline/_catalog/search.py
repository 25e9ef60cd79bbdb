"""What `crescent find` does: filter, order, limit and ramp."""

from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from crescent_core.errors import InputError
from pipeline._messages import counted
from pipeline._store.folder import RATING_COLUMNS, Folder

from .filters import SortKey, explained_sql, read_condition, read_order

_AS_GRADED = (SortKey("release", descending=False), SortKey("serial", descending=False))
_ON_A_SCALE = {"difficulty", "rating", "low", "high"}
_ROWS_AT_ONCE = 50_000


def searched_deals(folder: Folder) -> pl.LazyFrame:
    """Every deal in the order of grading, with the columns that `find` has."""
    return folder.with_ratings(folder.deals).sort("release", "serial").drop("release")


class Query(NamedTuple):
    """A ramp is picked from the deals that the other fields leave."""

    where: str | None = None
    order: str | None = None
    limit: int | None = None
    ramp: int | None = None
    withdrawn: bool = False


class Search:
    """`matches` deals fit the condition and the limit, and `ids` are those that were chosen."""

    def __init__(self, folder: Folder, query: Query, most: int | None = None) -> None:
        """`most` stands in for a limit that was not given."""
        if query.limit and query.ramp and query.limit < query.ramp:
            raise InputError("a ramp is picked from the deals within --limit: raise or drop that")
        self._folder, self._query = folder, query
        deals, schema = folder.with_ratings(folder.deals), searched_deals(folder).collect_schema()
        where = query.where
        condition = pl.lit(True) if where is None else read_condition(where, schema, deals)
        order = [] if query.order is None else read_order(query.order, schema)
        sorted_by = [key.column for key in order]
        self.named = list(dict.fromkeys([*condition.meta.root_names(), *sorted_by]))
        """The columns that the query names."""
        if not (query.withdrawn or "withdrawn" in self.named):
            deals = deals.filter(~pl.col("withdrawn"))
        if query.ramp:
            deals = deals.drop_nulls("difficulty")
        if _ON_A_SCALE.intersection(sorted_by):  # Two graders' scales cannot be compared.
            order.insert(0, SortKey("grader_version", descending=True))
        columns, descending = zip(*order, *_AS_GRADED, strict=True)
        kept = dict.fromkeys(["id", "difficulty", "grader_version", *columns])
        with explained_sql():
            found = deals.filter(condition).select(list(kept)).collect(engine="streaming")
        if query.ramp:
            found = found.filter(pl.col("grader_version") == pl.max("grader_version"))
        found = found.sort(columns, descending=descending, nulls_last=True).slice(0, query.limit)
        self.matches = len(found)
        chosen = ramp(found, query.ramp) if query.ramp else found.slice(0, query.limit or most)
        self.ids = chosen["id"]

    def parts(self) -> Iterator[pl.DataFrame]:
        """The chosen deals in order, a part at a time."""
        for part in self.ids.to_frame().iter_slices(_ROWS_AT_ONCE):
            yield self._folder.with_ids(part["id"].to_list()).drop("release")

    def notes(self) -> Iterator[str]:
        """If too few deals match, about how many more would have to be graded."""
        matches, graded = self.matches, len(self._folder.index)
        wanted = self._query.ramp or self._query.limit or 1
        # More deals would bring no ratings.
        if matches >= wanted or not RATING_COLUMNS.keys().isdisjoint(self.named):
            return
        # With no match in n deals, the rate is below 3 in n at 95% confidence.
        estimate = (wanted - matches) * graded / (matches or 3)
        more = max(1, round(float(f"{estimate:.2g}")))
        found, rate = (f"Only {matches:,}", "that") if matches else ("None", "the best likely")
        yield (
            f"{found} of the {counted(graded, 'deal')} graded so far match. "
            f"At {rate} rate, about {more:,} more would have to be graded to find {wanted:,}."
        )
        if not self._folder.grader.plain and "difficulty" in self.named:
            yield "`crescent deal --difficulty D --count N --keep` adds deals aimed at D."


def ramp(deals: pl.DataFrame, steps: int) -> pl.DataFrame:
    """`steps` of these won deals, from the easiest to the hardest. All of them, if too few."""
    rising = deals.sort("difficulty", maintain_order=True)
    if len(rising) <= steps:
        return rising
    scale = rising["difficulty"]
    marks = pl.linear_space(scale[0], scale[-1], steps, eager=True)
    above = scale.search_sorted(marks).cast(pl.Int64).clip(1, len(scale) - 1)
    nearest = above - (marks - scale[above - 1] <= scale[above] - marks).cast(pl.Int64)
    # Steps are distinct if the count of deals passed over never falls. Where two marks want one
    # deal, the mean of pushing up and pushing down moves each of them least.
    step = pl.int_range(steps, eager=True)
    spare = len(scale) - steps
    passed = (nearest - step).clip(0, spare)
    if steps > 1:
        passed = passed.scatter([0, steps - 1], [0, spare])
    return rising[(passed.cum_max() + passed.cum_min(reverse=True)) // 2 + step]
