"""Each build's and night's figures, tested for drift. `status` asks too, so this must be quick."""

import polars as pl

from pipeline._grading.levels import LEVELS, MEDIUM
from pipeline._grading.roster import HINT
from pipeline._store.store import Store

from .drift import DriftWatch
from .samples import Sample
from .schema import SourceFigures
from .scores import clear_level, nodes_to_win
from .totals import counts_of, random_deals, rates_of

_MEDIUM = pl.col("clear_in").eq_missing(MEDIUM)

# For each measure: the deals that have it, and the deals that count.
_MEASURES = {
    "won": (pl.col("level").is_not_null(), pl.lit(True)),
    **{level: (pl.col("clear_in").eq_missing(level), pl.lit(True)) for level in LEVELS},
    HINT: (pl.col("hint_won"), pl.lit(True)),
    "hint_on_medium": (_MEDIUM & pl.col("hint_won"), _MEDIUM),
}


def source_figures(store: Store) -> list[SourceFigures]:
    sums = (
        _counts(store)
        .group_by("source")
        .agg(
            pl.struct(
                hits=(pl.col("deals") * has).sum(), deals=(pl.col("deals") * counts).sum()
            ).alias(name)
            for name, (has, counts) in _MEASURES.items()
        )
    )
    by_source = sums.rows_by_key("source", named=True, unique=True)
    solvers = {each.source: each.solver_version for each in reversed(store.manifest.releases)}
    watch, solver = DriftWatch(), None
    figures: list[SourceFigures] = []
    for source, stream in store.manifest.sources.items():
        if stream.seed is None:
            continue
        found = by_source.get(source)
        samples = {
            name: Sample.of_count(**found[name]) if found else Sample() for name in _MEASURES
        }
        if solver != solvers[source]:
            # A new solver is meant to win more, which is no cause for alarm.
            watch.forget("won")
            solver = solvers[source]
        figures.append(
            {
                "name": str(stream.date or f"Seed {stream.seed}"),
                "random_deals": samples["won"].deals,
                "rates": rates_of(samples),
                "drifted": watch.drifted(samples),
            }
        )
    return figures


def _counts(store: Store) -> pl.DataFrame:
    """Without the wins of a deep search, which some nights have had and others not."""
    deals = random_deals(store)
    stands = nodes_to_win(store) <= store.manifest.nodes
    keys = "source", "hint_won", "level", clear_level(store), stands.alias("stands")
    return counts_of(deals, *keys).with_columns(pl.when("stands").then(pl.col("level", "clear_in")))
