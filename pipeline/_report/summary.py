"""The report's figures, from a store."""

from collections.abc import Iterable, Iterator
from typing import cast

from crescent_core.solver import VERDICTS
from pipeline._grading.ladder_grader import LadderGrader
from pipeline._grading.levels import LEVELS, PACKS, PROMISES
from pipeline._store.store import Store

from .distributions import budget_curve, difficulty_spread, solution_spread
from .drift import DriftWatch
from .examples import choose_examples
from .labels import NIGHT_MEASURES, PLAYERS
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
from .tally import Samples, Sums, Tally


def summarise(store: Store) -> Summary:
    manifest = store.manifest
    tally = Tally(store)
    random, by_level = tally.random(), tally.by_level
    return {
        "format": "crescent-report",
        "format_version": FORMAT_VERSION,
        "redeals": manifest.redeals,
        "nodes": manifest.nodes,
        "edition": manifest.edition,
        "grader_version": manifest.grader_version,
        "hint_version": manifest.hint_version,
        "coverage": _coverage(store, tally, random["won"].deals),
        "promises": {pack: _promise(pack, tally.by_pack[pack]) for pack in PACKS},
        "verdicts": _shares(random, VERDICTS),
        "levels": _shares(random, LEVELS),
        "win_rates": {level: _rates(by_level[level], PLAYERS) for level in LEVELS}
        | {"any": _rates(random, PLAYERS)},
        "difficulty": difficulty_spread(tally, cast(LadderGrader, manifest.calibration)),
        "solutions": solution_spread(tally, manifest.redeals),
        "budget": budget_curve(tally, random["won"], manifest.nodes),
        "examples": list(choose_examples(store)),
        "published": _beside_published(random, by_level),
        "sources": list(_compare_sources(tally)),
    }


def _coverage(store: Store, tally: Tally, random_deals: int) -> Coverage:
    return {
        "packs_only": not store.has_shards,
        "sources_without_shards": len(store.manifest.sources) - len(store.shards),
        "deals": tally.deals,
        "random_deals": random_deals,
        "imported_deals": tally.imported_deals,
    }


def _promise(pack: str, samples: Samples) -> Promise:
    hint, won = samples["hint"], samples["won"]
    winnable = pack == "any" or won.hits == won.deals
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


def _beside_published(random: Samples, by_level: Sums) -> dict[str, Published]:
    pairs = {
        "won": (2812 / 3000, random["won"]),
        "random": (1 / 70, random["random"]),
        "hint_on_easy": (1.0, by_level["easy"]["hint"]),
        "hint_on_medium": (1 / 3, by_level["medium"]["hint"]),
    }
    return {
        name: {"published": round(published, 6), "ours": ours.estimate()}
        for name, (published, ours) in pairs.items()
    }


def _compare_sources(tally: Tally) -> Iterator[SourceFigures]:
    watch = DriftWatch()
    for source, stream in tally.streams.items():
        samples = tally.by_source[source]
        yield {
            "name": str(stream.date or f"Seed {stream.seed}"),
            "random_deals": samples["won"].deals,
            "rates": _rates(samples, NIGHT_MEASURES),
            "drifted": watch.drifted({name: samples[name] for name in NIGHT_MEASURES}),
        }
