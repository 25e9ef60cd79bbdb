"""The report's figures, from a store."""

from collections.abc import Iterable
from typing import cast

import polars as pl

from crescent_core.solver import VERDICTS
from pipeline._grading.ladder_grader import LadderGrader
from pipeline._grading.levels import ANY, EASY, LEVELS, MEDIUM
from pipeline._grading.roster import HINT
from pipeline._store.store import Store

from .distributions import budget_curve, difficulty_spread, solution_spread, spread_of
from .examples import choose_examples
from .nights import source_figures
from .promises import promise_figures
from .schema import (
    FORMAT_VERSION,
    Coverage,
    Published,
    Rates,
    Share,
    Summary,
)
from .scores import clear_level, player_scores, random_scores
from .totals import Samples, is_dealt, random_deals, samples_by, samples_of


def summarise(store: Store) -> Summary:
    manifest = store.manifest
    players = player_scores(store)
    stored, unselected = store.scan_deals(), random_deals(store)
    random = samples_of(unselected, random_scores(store))
    by_level = samples_by("clear_in", stored.with_columns(clear_level(store)), players)
    spread = spread_of(stored)
    return {
        "format": "crescent-report",
        "format_version": FORMAT_VERSION,
        "redeals": manifest.redeals,
        "nodes": manifest.nodes,
        "edition": manifest.edition,
        "grader_version": manifest.grader_version,
        "hint_version": manifest.hint_version,
        "coverage": _coverage(store, random["won"].deals),
        "promises": promise_figures(store),
        "verdicts": _shares(random, VERDICTS),
        "levels": _shares(random, LEVELS),
        "win_rates": {level: _rates(by_level[level], players) for level in LEVELS}
        | {ANY: _rates(random, players)},
        "difficulty": difficulty_spread(spread, cast(LadderGrader, manifest.calibration)),
        "solutions": solution_spread(spread, manifest.redeals),
        "budget": budget_curve(unselected, random["won"], store),
        "examples": list(choose_examples(store)),
        "published": _beside_published(random, by_level),
        "sources": source_figures(store),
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


def _rates(samples: Samples, names: Iterable[str]) -> Rates:
    return {name: samples[name].estimate() for name in names}


def _shares(samples: Samples, names: Iterable[str]) -> dict[str, Share]:
    return {
        name: {"count": samples[name].hits, "share": samples[name].estimate()} for name in names
    }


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
