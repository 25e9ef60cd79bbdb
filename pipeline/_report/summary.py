"""The report's figures, from a store."""

from collections.abc import Iterable, Iterator
from typing import cast

import polars as pl

from crescent_core.solver import VERDICTS
from pipeline._grading.ladder_grader import LadderGrader
from pipeline._grading.levels import ANY, EASY, LEVELS, MEDIUM, PACKS, PROMISES
from pipeline._grading.roster import HINT, PLAYERS
from pipeline._store.store import Store

from .distributions import budget_curve, difficulty_spread, solution_spread, spread_of
from .drift import DriftWatch
from .examples import choose_examples
from .labels import NIGHT_MEASURES
from .schema import (
    FORMAT_VERSION,
    Coverage,
    Promise,
    Published,
    Rates,
    Share,
    SourceFigures,
    Summary,
)
from .scores import EVERY_SCORE, PLAYER_SCORES, as_first_graded
from .totals import Samples, is_dealt, random_deals, samples_by, samples_of


def summarise(store: Store) -> Summary:
    manifest = store.manifest
    stored, unselected = store.scan_deals(), random_deals(store)
    random = samples_of(unselected, EVERY_SCORE)
    by_level = samples_by("level", stored, PLAYER_SCORES)
    by_pack = samples_by("pack", store.scan_packs(), EVERY_SCORE)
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
        "promises": {pack: _promise(pack, by_pack[pack]) for pack in PACKS},
        "verdicts": _shares(random, VERDICTS),
        "levels": _shares(random, LEVELS),
        "win_rates": {level: _rates(by_level[level], PLAYERS) for level in LEVELS}
        | {ANY: _rates(random, PLAYERS)},
        "difficulty": difficulty_spread(spread, cast(LadderGrader, manifest.calibration)),
        "solutions": solution_spread(spread, manifest.redeals),
        "budget": budget_curve(unselected, random["won"], manifest.nodes),
        "examples": list(choose_examples(store)),
        "published": _beside_published(random, by_level),
        "sources": list(_compare_sources(store)),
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


def _promise(pack: str, samples: Samples) -> Promise:
    hint, won = samples[HINT], samples["won"]
    winnable = pack == ANY or won.hits == won.deals
    return {
        "text": PROMISES[pack].text,
        "held": winnable and PROMISES[pack].holds(hint.deals, hint.hits),
        "deals": hint.deals,
        "won": won.hits,
        "hint_wins": hint.hits,
        "win_rates": _rates(samples, [*PLAYERS, "undo_where_hints_lose"]),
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


def _compare_sources(store: Store) -> Iterator[SourceFigures]:
    deals = as_first_graded(random_deals(store), store.manifest.nodes)
    scores = {name: EVERY_SCORE[name] for name in NIGHT_MEASURES}
    by_source, watch = samples_by("source", deals, scores), DriftWatch()
    for source, stream in store.manifest.sources.items():
        if stream.seed is None:
            continue
        samples = by_source[source]
        yield {
            "name": str(stream.date or f"Seed {stream.seed}"),
            "random_deals": samples["won"].deals,
            "rates": _rates(samples, NIGHT_MEASURES),
            "drifted": watch.drifted(samples),
        }
