"""Each build's and night's figures, and whether they differ from earlier ones by more than chance.

Years of nights leave thousands of shards, which take seconds to read. `status` must be quick, so
a run that has written the report leaves its flags among the shards.
"""

from collections.abc import Mapping

import polars as pl

from pipeline._grading.candidates import MOST_CANDIDATES
from pipeline._grading.levels import LEVELS, MEDIUM
from pipeline._grading.measurements import HINT
from pipeline._store.folder import Folder

from . import scores
from .samples import WHOLE, Sample
from .schema import SourceFigures
from .scores import Samples, counts_of, rates_of, samples_by

_MEDIUM = pl.col("clear_in").eq_missing(MEDIUM)

# For each measure of plain deals: the deals that have it, and the deals that count.
_MEASURES = {
    "won": (pl.col("level").is_not_null(), pl.lit(True)),
    **{level: (pl.col("clear_in").eq_missing(level), pl.lit(True)) for level in LEVELS},
    HINT: (pl.col("hint_won"), pl.lit(True)),
    "hint_on_medium": (_MEDIUM & pl.col("hint_won"), _MEDIUM),
}

FALSE_ALARM_RATE = 0.001
"""The most often that a night like the earlier ones is flagged, all its measures together."""


def source_figures(store: Folder) -> list[SourceFigures]:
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
    solvers = {each.source: each.solver_version for each in reversed(store.releases)}
    aimed = _aimed_samples(store) if not store.grader.plain else None
    watch, solver, aimed_under = DriftWatch(), None, None
    figures: list[SourceFigures] = []
    for source, stream in {each.source: each for each in store.releases}.items():
        if stream.kind not in ("build", "night"):
            continue
        found = by_source.get(source)
        samples = {
            name: Sample.of_count(**found[name]) if found else Sample() for name in _MEASURES
        }
        if solver != solvers[source]:
            # A new solver is meant to win more, which is no cause for alarm.
            watch.forget("won")
            solver = solvers[source]
        if aimed is not None:
            samples |= aimed[source]
        if aimed_under is not None:
            # Other bands, or another hint, keep other candidates.
            watch.forget("first_kept")
            aimed_under = None
        figures.append(
            {
                "name": str(stream.date or f"Seed {stream.seed}"),
                "random_deals": samples["won"].deals,
                "rates": rates_of(samples),
                "drifted": watch.drifted(samples),
            }
        )
    return figures


def _counts(store: Folder) -> pl.DataFrame:
    """Without the wins of a deep search, which some nights have had and others not."""
    deals = scores.plain_deals(store)
    stands = scores.nodes_to_win(store) <= store.nodes
    keys = "source", "hint_won", "level", scores.clear_level(store), stands.alias("stands")
    return counts_of(deals, *keys).with_columns(pl.when("stands").then(pl.col("level", "clear_in")))


def _aimed_samples(store: Folder) -> dict[str, Samples]:
    """Aimed deals are chosen to fit, so a change shows only in how many candidates they took."""
    first_kept = (pl.col("candidate") % MOST_CANDIDATES == 0).cast(pl.Int64) * WHOLE
    aimed = store.deals.filter(scores.is_aimed(store))
    return samples_by("source", aimed, {"first_kept": first_kept})


class DriftWatch:
    """Takes the releases in order, and compares each with those before it that did not drift.

    So a lasting change stays flagged, and a later night never changes an earlier night's flag.
    """

    def __init__(self) -> None:
        self._usual: dict[str, Sample] = {}

    def drifted(self, measures: Mapping[str, Sample]) -> list[str]:
        limit = FALSE_ALARM_RATE / len(measures)
        names = [
            name
            for name, sample in measures.items()
            if fisher_p_value(sample, self._usual.get(name, Sample())) < limit
        ]
        if not names:
            for name, sample in measures.items():
                self._usual[name] = self._usual.get(name, Sample()) + sample
        return names

    def forget(self, name: str) -> None:
        """Start one measure afresh."""
        self._usual.pop(name, None)


def fisher_p_value(new: Sample, old: Sample) -> float:
    """Twice the chance that a shuffle of all these deals gives `new` so extreme a count."""
    if not (new.deals and old.deals):
        return 1.0
    from scipy.stats import hypergeom  # Slow to load, and a folder's first build needs none.

    more, fewer = (new, old) if new.rate > old.rate else (old, new)
    tail = hypergeom.sf(more.hits - 1, more.deals + fewer.deals, more.hits + fewer.hits, more.deals)
    return min(1.0, 2 * float(tail))


def drift_flags(store: Folder) -> dict[str, list[str]]:
    """The measures that drifted, by the name of each flagged night."""
    return flags_in(source_figures(store))


def flags_in(sources: list[SourceFigures]) -> dict[str, list[str]]:
    return {source["name"]: source["drifted"] for source in sources if source["drifted"]}
