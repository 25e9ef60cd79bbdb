"""The report's figures, from a store."""

import polars as pl

from crescent_core.solver import VERDICTS
from pipeline._drawing.links import LOCAL_SITE
from pipeline._grading.levels import ANY, EASY, LEVELS, MEDIUM
from pipeline._grading.roster import HINT
from pipeline._store.store import Store

from .collection_curves import collection_figures
from .distributions import budget_curve, difficulty_spread, solution_spread, spread_of
from .examples import choose_examples
from .nights import source_figures
from .people import people_figures
from .promises import promise_figures
from .samples import Sample
from .schema import (
    FORMAT_VERSION,
    Coverage,
    Published,
    Share,
    Summary,
)
from .scores import clear_level, player_scores, random_scores
from .totals import Samples, is_dealt, random_deals, rates_of, samples_by, samples_of
from .withdrawn import withdrawal_figures


def summarise(store: Store, site: str = LOCAL_SITE) -> Summary:
    manifest = store.manifest
    players = player_scores(store)
    stored, unselected = store.scan_deals(), random_deals(store)
    random = samples_of(unselected, random_scores(store))
    by_level = samples_by("clear_in", stored.with_columns(clear_level(store)), players)
    spread = spread_of(store)
    return {
        "format": "crescent-report",
        "format_version": FORMAT_VERSION,
        "redeals": manifest.redeals,
        "nodes": manifest.nodes,
        "edition": manifest.edition,
        "grader_version": manifest.grader_version,
        "hint_version": manifest.hint_version,
        "hint_owner": manifest.hint_owner,
        "hint_fingerprint": manifest.hint_fingerprint,
        "coverage": _coverage(store, random["won"].deals),
        "promises": promise_figures(store),
        "verdicts": {verdict: _share(random[verdict]) for verdict in VERDICTS},
        "levels": {
            level: {**_share(random[level]), "clear": _share(random[f"clear {level}"])}
            for level in LEVELS
        },
        "win_rates": {level: rates_of(by_level[level]) for level in LEVELS}
        | {ANY: {name: random[name].estimate() for name in players}},
        "by_construction": [name for name in players if name in manifest.calibration.graded_by],
        "difficulty": difficulty_spread(spread, manifest.calibration),
        "solutions": solution_spread(spread, manifest.redeals),
        "budget": budget_curve(unselected, random["won"], store),
        "examples": list(choose_examples(store, site)),
        "published": _beside_published(random, by_level),
        "sources": source_figures(store),
        "withdrawals": withdrawal_figures(store),
        "collections": list(collection_figures(store)),
        "people": people_figures(store),
    }


def _coverage(store: Store, random: int) -> Coverage:
    counts = store.scan_deals().select(pl.len(), (~is_dealt(store)).sum())
    deals, imported = counts.collect(engine="streaming").row(0)
    return {
        "packs_only": not store.has_shards,
        "sources_without_shards": len(store.manifest.sources) - len(store.shards),
        "deals": deals,
        "random_deals": random,
        "imported_deals": imported,
    }


def _share(sample: Sample) -> Share:
    return {"count": sample.hits, "share": sample.estimate()}


def _beside_published(random: Samples, by_level: dict[str, Samples]) -> dict[str, Published]:
    pairs = {
        "won": (2812 / 3000, random["won"]),
        "random": (1 / 70, random["random"]),
        "hint_on_easy": (1.0, by_level[EASY][HINT]),
        "hint_on_medium": (1 / 3, by_level[MEDIUM][HINT]),
    }
    return {
        name: {"published": round(published, 6), "ours": ours.estimate()}
        for name, (published, ours) in pairs.items()
    }
