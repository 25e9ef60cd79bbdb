"""What `crescent find` does: filter, order, limit and ramp."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice

import polars as pl

from crescent_core.errors import InputError
from pipeline._messages import counted
from pipeline._store.store import Store

from .filters import SortKey, explained_sql, read_condition, read_order
from .stored_deals import KEY, StoredDeals
from .withdrawals import read_withdrawals


@dataclass(frozen=True)
class Query:
    """A ramp is picked from the deals that the other fields leave."""

    where: str | None = None
    order: str | None = None
    limit: int | None = None
    ramp: int | None = None
    withdrawn: bool = False

    def __post_init__(self) -> None:
        if self.limit and self.ramp and self.limit < self.ramp:
            raise InputError("a ramp is picked from the deals within --limit: raise or drop that")


class Search:
    """`matches` deals fit the condition and the limit, and `count` of those were chosen."""

    def __init__(
        self, store: Store, query: Query, most: int | None = None, columns: Sequence[str] = ()
    ) -> None:
        """`most` stands in for a limit that was not given. With `columns`, only those are read
        of the chosen deals, and any that the query names.
        """
        self._store, self._query = store, query
        self._deals = StoredDeals(store)
        schema = self._deals.schema
        condition = pl.lit(True)
        if query.where is not None:
            with self._explained():
                condition = read_condition(query.where, schema, self._deals.scan)
        order = [] if query.order is None else read_order(query.order, schema)
        sorted_by = [key.column for key in order]
        named = list(dict.fromkeys([*condition.meta.root_names(), *sorted_by]))

        deals = self._deals.scan(named)
        if read_withdrawals(store) and not (query.withdrawn or "withdrawn" in named):
            deals = deals.filter(~pl.col("withdrawn"))
        kept = dict.fromkeys([KEY, "difficulty", *sorted_by])
        deals = deals.filter(condition).select(list(kept))
        if query.ramp:
            deals = deals.drop_nulls("difficulty")
        count = query.limit or (None if query.ramp else most)
        with self._explained():
            if count and any(schema[name] == pl.String for name in sorted_by):
                found, matches = _first_by_text(deals, order, count)
            else:
                deals = _first(deals, order, query.limit) if query.limit else deals
                matches = len(found := deals.collect(engine="streaming"))
        self.matches = min(matches, query.limit or matches)
        found = _first(found.lazy(), order, count).collect(engine="in-memory")
        chosen = ramp(found, query.ramp) if query.ramp else found
        self.count = len(chosen)
        # The first part is read at once, so that `read_whole` covers all but the longest lists.
        wanted = dict.fromkeys([*columns, *named] if columns else schema)
        parts = self._deals.rows(chosen[KEY], [name for name in wanted if name in schema])
        self.parts = chain(list(islice(parts, 1)), parts)
        """The chosen deals in order."""

    def notes(self) -> Iterator[str]:
        if shortfall := self._shortfall():
            yield shortfall
            if "aim" in self._deals.schema and "difficulty" in (self._query.where or ""):
                yield "`crescent deal --difficulty D --count N --keep` adds deals aimed at D."
        if not self._store.has_every_shard:
            yield "Where shards are missing, only the packs and collections were searched."

    def _shortfall(self) -> str | None:
        """If too few deals match, about how many more would have to be graded."""
        wanted = self._query.ramp or self._query.limit or 1
        if self.matches >= wanted:
            return None
        graded = sum(release.deals for release in self._store.manifest.sources.values())
        among = f"of the {counted(graded, 'deal')} graded so far"
        if not self.matches:
            # With no match in n deals, the rate is below 3 in n at 95% confidence.
            least = _rounded(wanted * graded / 3)
            return (
                f"None {among} matches. If any deal can, expect to grade at least "
                f"about {least:,} more to find {wanted:,}."
            )
        more = _rounded((wanted - self.matches) * graded / self.matches)
        return (
            f"Only {self.matches:,} {among} {'matches' if self.matches == 1 else 'match'}. "
            f"At that rate, about {more:,} more would have to be graded to find {wanted:,}."
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        with explained_sql():
            try:
                yield
            except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
                self._store.scan_deals()  # A damaged shard is not the condition's fault.
                raise


def _first(deals: pl.LazyFrame, order: list[SortKey], count: int | None) -> pl.LazyFrame:
    columns, descending = zip(*order, SortKey(KEY, descending=False), strict=True)
    return deals.sort(columns, descending=descending, nulls_last=True).slice(0, count)


def _first_by_text(
    deals: pl.LazyFrame, order: list[SortKey], count: int
) -> tuple[pl.DataFrame, int]:
    """At least the first deals, and the count of all. Polars alone would hold far more texts."""
    best, matches = deals.clear().collect(), 0
    for part in deals.collect_batches(maintain_order=False, engine="streaming"):
        best, matches = pl.concat([best, part]), matches + len(part)
        if len(best) > 2 * count:
            best = _first(best.lazy(), order, count).collect(engine="in-memory")
            # A copy, since each text that is kept would keep its whole shard's texts alive.
            best = pl.DataFrame(best.to_arrow(compat_level=pl.CompatLevel.oldest()))
    return best, matches


def _rounded(estimate: float) -> int:
    """To two figures."""
    return max(1, round(float(f"{estimate:.2g}")))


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
