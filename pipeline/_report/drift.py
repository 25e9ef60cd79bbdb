"""Whether a build or a night differs from the earlier ones by more than chance.

`status` asks this of years of nights, so it takes one pass over the deals, and no SciPy.
"""

from math import exp, lgamma

import polars as pl

from pipeline._grading.candidates import MOST_CANDIDATES
from pipeline._grading.deals import Row
from pipeline._grading.levels import ANY, LEVELS, MEDIUM
from pipeline._grading.measurements import HINT
from pipeline._store.folder import Folder

from .labels import NIGHT_MEASURES
from .samples import estimate_of

FALSE_ALARM_RATE = 0.001
"""The most often that a night like the earlier ones is flagged, all its measures together."""

_LIMIT = FALSE_ALARM_RATE / len(NIGHT_MEASURES)

Count = tuple[int, int]
"""The deals that have some trait, and all that were looked at."""

_NO_DEALS = (0, 0)


def drift_flags(folder: Folder) -> dict[str, list[str]]:
    """The measures that drifted, by the name of each flagged night."""
    return flags_in(source_figures(folder))


def flags_in(sources: list[Row]) -> dict[str, list[str]]:
    """The same, from a summary."""
    return {source["name"]: source["drifted"] for source in sources if source["drifted"]}


def source_figures(folder: Folder) -> list[Row]:
    """Each build and night, compared with those before it that did not drift.

    So a lasting change stays flagged, and a later night never changes an earlier night's flag.
    """
    counted, sources = _counts(folder), []
    usual: dict[str, Count] = {}
    last_settings: dict[str, object] = {}
    for index, release in enumerate(folder.releases):
        if release.kind not in ("build", "night"):
            continue
        # A measure starts afresh when something has changed that is meant to move it.
        grader = folder.graded_under[index]
        settings: dict[str, object] = dict.fromkeys(
            NIGHT_MEASURES, (grader, release.grader_version)
        )
        settings["won"] = release.solver_version, release.grader_version
        settings[HINT] = None
        if settings != last_settings:
            usual = {name: usual[name] for name in usual if settings[name] == last_settings[name]}
            last_settings = settings

        counts = counted.get(index) or dict.fromkeys(NIGHT_MEASURES, _NO_DEALS)
        drifted = [name for name in usual if _is_unlikely(counts[name], usual[name])]
        if not drifted:
            for name, (hits, deals) in counts.items():
                usual_hits, usual_deals = usual.get(name, _NO_DEALS)
                usual[name] = usual_hits + hits, usual_deals + deals
        sources.append(
            {
                "name": str(release.date or f"Seed {release.seed}"),
                "random_deals": counts["won"][1],
                "rates": {measure: estimate_of(*count) for measure, count in counts.items()},
                "drifted": drifted,
            }
        )
    return sources


def _counts(folder: Folder) -> dict[int, dict[str, Count]]:
    """By release. A trait is null for a deal that its measure does not look at."""
    clear_in = {level: pl.col("clear") & pl.col("level").eq_missing(level) for level in LEVELS}
    of_plain_deals = {
        "won": pl.col("verdict") == "won",
        **clear_in,
        HINT: pl.col("hint_won"),
        "hint_on_medium": pl.when(clear_in[MEDIUM]).then("hint_won"),
    }
    traits = {name: pl.when(pack=ANY).then(trait) for name, trait in of_plain_deals.items()}
    # A level's deals are chosen to fit, so a change shows only in how many candidates they took.
    # Those that an edition began with may have been chosen under bands that it no longer knows.
    is_own = pl.col("release") >= folder.opening_releases
    traits["first_kept"] = pl.when(is_own).then(pl.col("candidate") % MOST_CANDIDATES == 0)

    each = pl.col(list(traits))
    sums = (
        folder.stored.select("release", **traits)
        .group_by("release")
        .agg(each.sum(), each.count().name.suffix(" of"))
        .collect(engine="streaming")
    )
    return {
        row["release"]: {name: (row[name], row[f"{name} of"]) for name in traits}
        for row in sums.to_dicts()
    }


def _is_unlikely(new: Count, old: Count) -> bool:
    """Fisher's exact test: would a shuffle of all these deals seldom split the hits so unevenly?"""
    is_higher = new[0] * old[1] > old[0] * new[1]
    (hits, deals), (other_hits, other_deals) = (new, old) if is_higher else (old, new)
    all_ways = _log_ways(hits + other_hits, deals + other_deals)
    both_tails = 0.0
    for moved in range(min(deals - hits, other_hits) + 1):
        ways = _log_ways(hits + moved, deals) + _log_ways(other_hits - moved, other_deals)
        chance = exp(ways - all_ways)
        both_tails += 2 * chance
        # Each chance is smaller than the last, so the rest of a long tail adds nothing.
        if both_tails >= _LIMIT or chance < 1e-12:
            break
    return both_tails < _LIMIT


def _log_ways(chosen: int, among: int) -> float:
    return lgamma(among + 1) - lgamma(chosen + 1) - lgamma(among - chosen + 1)
