"""One streaming pass over a store, which keeps only sums and counts.

Three sets of deals take part. Promises are about the packs. Figures by level cover every stored
deal of that level. Figures of random deals cover only deals that nothing has selected.
"""

from collections import Counter
from collections.abc import Iterator

import polars as pl

from crescent_core.solver import MAX_NODES
from pipeline._grading.levels import LEVELS
from pipeline._store.store import Store

from .samples import Sample
from .scores import EVERY_SCORE, PLAYER_SCORES, Scores, as_first_graded, nodes_to_win

BIN_WIDTH = 2
BINS = 100 // BIN_WIDTH

Samples = dict[str, Sample]

_BATCH_ROWS = 50_000
_BUDGETS = [
    step * 10**power for power in range(1, len(str(MAX_NODES))) for step in (10, 15, 20, 30, 50, 70)
]


class Sums:
    """The samples of some scores, for each value of one column."""

    def __init__(self, column: str, scores: Scores) -> None:
        self._column = column
        self._scores = scores
        self._groups: dict[str, Samples] = {}

    def __getitem__(self, group: str) -> Samples:
        return self._groups.get(group) or dict.fromkeys(self._scores, Sample())

    def add(self, deals: pl.DataFrame) -> None:
        sums = [
            pl.struct(deals=score.count(), total=score.sum(), squares=(score * score).sum()).alias(
                name
            )
            for name, score in ((name, pl.col(name)) for name in self._scores)
        ]
        scored = deals.select(self._column, **self._scores)
        for row in scored.group_by(self._column).agg(sums).iter_rows(named=True):
            group = row[self._column]
            self._groups[group] = {
                name: sample + Sample(**row[name]) for name, sample in self[group].items()
            }


class LevelCounts(dict[str, Counter[int]]):
    """For each level, how many deals have each value."""

    def __init__(self, value: pl.Expr) -> None:
        super().__init__({level: Counter() for level in LEVELS})
        self._value = value

    def add(self, deals: pl.DataFrame) -> None:
        values = deals.select("level", value=self._value).drop_nulls()
        for level, value, count in values.group_by("level", "value").len().iter_rows():
            self[level][value] += count


class Tally:
    def __init__(self, store: Store) -> None:
        sources = store.manifest.sources
        self._budget = store.manifest.nodes
        # By its seed and not its kind, which a deep search changes.
        self.streams = {name: last for name, last in sources.items() if last.seed is not None}
        self.deals = self.imported_deals = 0
        self.by_pack = Sums("pack", EVERY_SCORE)
        self.by_level = Sums("level", PLAYER_SCORES)
        self.by_source = Sums("source", EVERY_SCORE)
        self._random = Sums("kind", EVERY_SCORE)
        difficulty = pl.col("difficulty").floor().cast(pl.Int64)
        self.difficulty_bins = LevelCounts((difficulty // BIN_WIDTH).clip(0, BINS - 1))
        self.solution_moves = LevelCounts(pl.col("solution_moves"))
        self.redeals_used = LevelCounts(pl.col("redeals_used"))
        self.wins_within = dict.fromkeys(sorted({*_BUDGETS, self._budget}), 0)

        # A stream's shards hold all its deals. Without them, only those in `any` are unselected.
        dealt = pl.col("source").is_in(list(self.streams))
        sharded = pl.col("source").is_in(list(store.shards))
        for deals in _batches(store.scan_deals()):
            self._add_stored(deals)
            self._add_random(deals.filter(dealt, sharded))
            self.imported_deals += len(deals.filter(~dealt))
        for deals in _batches(store.scan_packs()):
            self.by_pack.add(deals)
            self._add_random(deals.filter(dealt, ~sharded, pack="any"))

    def random(self) -> Samples:
        return self._random["random"]

    def _add_stored(self, deals: pl.DataFrame) -> None:
        self.deals += len(deals)
        for sums in (self.by_level, self.difficulty_bins, self.solution_moves, self.redeals_used):
            sums.add(deals)

    def _add_random(self, deals: pl.DataFrame) -> None:
        self._random.add(deals.with_columns(kind=pl.lit("random")))
        self.by_source.add(as_first_graded(deals, self._budget))
        nodes = deals.filter(verdict="won").select(nodes_to_win(self._budget)).to_series()
        for budget in self.wins_within:
            self.wins_within[budget] += int((nodes <= budget).sum())


def _batches(deals: pl.LazyFrame) -> Iterator[pl.DataFrame]:
    # The texts are most of a file, and no figure needs them.
    return deals.drop("id", "board", "solution", "name").collect_batches(chunk_size=_BATCH_ROWS)
