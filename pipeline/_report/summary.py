"""The report's figures, from a store."""

from collections.abc import Iterator
from itertools import islice
from math import ceil

import polars as pl

from crescent_core.solver import VERDICTS
from pipeline._catalog.collections import collection_deals
from pipeline._drawing.links import LOCAL_SITE, game_link
from pipeline._grading.deals import GradedDeal
from pipeline._grading.levels import ANY, EASY, LEVELS, MEDIUM, PACKS, PROMISES
from pipeline._grading.measurements import HINT
from pipeline._store.folder import Folder

from . import scores
from .distributions import budget_curve, difficulty_spread, solution_spread
from .drift import source_figures
from .samples import Sample
from .schema import (
    FORMAT_VERSION,
    CollectionFigures,
    Coverage,
    Example,
    PromiseFigures,
    Published,
    Share,
    Summary,
    WithdrawalEntry,
    Withdrawals,
)
from .scores import Samples, promise_scores, rates_of, samples_by, samples_of

# From the start of a pack, so that later nights leave the examples as they are.
_CANDIDATES = 51

_MOST_ENTRIES = 1000

_MOST_POINTS = 500


def summarise(store: Folder, site: str = LOCAL_SITE) -> Summary:
    manifest = store
    players = scores.player_scores(store)
    of_levels, unselected = scores.level_deals(store), scores.plain_deals(store)
    plain = samples_of(unselected, scores.plain_scores(store))
    by_level = samples_by("clear_in", of_levels.with_columns(scores.clear_level(store)), players)
    return {
        "format": "crescent-report",
        "format_version": FORMAT_VERSION,
        "redeals": store.grader.redeals,
        "nodes": manifest.nodes,
        "edition": manifest.edition,
        "grader_version": manifest.grader_version,
        "hint_version": store.grader.hint_version,
        "hint_owner": store.grader.hint_owner,
        "hint_fingerprint": store.grader.hint_fingerprint,
        "coverage": _coverage(store, plain["won"].deals),
        "promises": promise_figures(store),
        "verdicts": {verdict: _share(plain[verdict]) for verdict in VERDICTS},
        "levels": {
            level: {**_share(plain[level]), "clear": _share(plain[f"clear {level}"])}
            for level in LEVELS
        },
        "win_rates": {level: rates_of(by_level[level]) for level in LEVELS}
        | {ANY: {name: plain[name].estimate() for name in players}},
        "by_construction": [name for name in players if name in ("crowd", "hint")],
        "difficulty": difficulty_spread(store),
        "solutions": solution_spread(of_levels, store.grader.redeals),
        "budget": budget_curve(unselected, plain["won"], store),
        "examples": list(choose_examples(store, site)),
        "published": _beside_published(plain, by_level),
        "sources": source_figures(store),
        "withdrawals": withdrawal_figures(store),
        "collections": list(collection_figures(store)),
        "people": None,
    }


def promise_figures(store: Folder) -> dict[str, PromiseFigures]:
    """Withdrawn deals do not count, since no player gets them."""
    published = store.deals.drop_nulls("pack").filter(~pl.col("withdrawn"))
    by_pack = samples_by("pack", published, promise_scores(store))
    return {pack: _figures(pack, by_pack[pack]) for pack in PROMISES}


def unbroken_promises(store: Folder) -> str:
    """What may be said of a folder whose whole packs break no promise."""
    for pack, figures in promise_figures(store).items():
        title = PROMISES[pack].title
        if figures["standing"] == "broken":
            return f"The packs keep their promises, but withdrawals have broken {title}'s rate."
        if figures["deals"] and figures["standing"] == "unsure":
            return f"No promise is broken, but {title} has too few deals to tell if its rate holds."
    return "Every promise holds."


def _figures(pack: str, samples: Samples) -> PromiseFigures:
    hint, won = samples[HINT], samples["won"]
    winnable = pack == ANY or won.hits == won.deals
    standing = PROMISES[pack].standing(hint.deals, hint.hits) if winnable else "broken"
    return {
        "text": PROMISES[pack].text,
        "held": standing != "broken",
        "standing": standing,
        "deals": hint.deals,
        "won": won.hits,
        "hint_wins": hint.hits,
        "win_rates": {name: sample.estimate() for name, sample in samples.items() if name != "won"},
    }


def _coverage(store: Folder, plain: int) -> Coverage:
    kinds = {"imported": (~scores.is_dealt(store)).sum(), "aimed": scores.is_aimed(store).sum()}
    counts = store.deals.select(pl.len(), **kinds)
    deals, imported, aimed = counts.collect(engine="streaming").row(0)
    return {
        "packs_only": False,
        "sources_without_shards": 0,
        "deals": deals,
        "random_deals": plain,
        "aimed_deals": aimed,
        "imported_deals": imported,
    }


def _share(sample: Sample) -> Share:
    return {"count": sample.hits, "share": sample.estimate()}


def _beside_published(plain: Samples, by_level: dict[str, Samples]) -> dict[str, Published]:
    pairs = {
        "won": (2812 / 3000, plain["won"]),
        "random": (1 / 70, plain["random"]),
        "hint_on_easy": (1.0, by_level[EASY][HINT]),
        "hint_on_medium": (1 / 3, by_level[MEDIUM][HINT]),
    }
    return {
        name: {"published": round(published, 6), "ours": ours.estimate()}
        for name, (published, ours) in pairs.items()
    }


def choose_examples(store: Folder, site: str) -> Iterator[Example]:
    """For each pack, a deal of middling difficulty, and never one that breaks its promise."""
    withdrawn = store.withdrawals
    for pack in PACKS:
        standing = (
            row
            for row in store.pack(pack).head(200).collect().to_dicts()
            if row["id"] not in withdrawn
        )
        first = islice(standing, _CANDIDATES)
        rows = [row for row in first if PROMISES[row["level"] or ANY].holds(1, row["hint_won"])]
        if not rows:
            continue
        row = sorted(rows, key=lambda row: row["difficulty"] or 0)[len(rows) // 2]
        yield {
            "id": row["id"],
            "pack": pack,
            "position": row["position"],
            "board": row["board"],
            "level": row["level"],
            "difficulty": row["difficulty"],
            "aim": row.get("aim"),
            "solution_moves": row["solution_moves"],
            "reason": store.grader.explain(GradedDeal.of_row(row)),
            "link": game_link(site, row),
        }


def withdrawal_figures(store: Folder) -> Withdrawals:
    """The latest first. The deals of a whole night are one entry."""
    withdrawals = store.withdrawals
    places = store.with_ids(list(withdrawals), "pack", "position").rows_by_key("id", unique=True)
    entries: dict[object, WithdrawalEntry] = {}
    for each in reversed(withdrawals.values()):
        pack, position = (None, None) if each.night else places.get(each.id, (None, None))
        entry = entries.setdefault(
            (each.night or each.id, each.date, each.reason),
            {
                "id": None if each.night else each.id,
                "pack": pack,
                "position": position,
                "night": each.night,
                "deals": 0,
                "date": each.date,
                "reason": each.reason,
            },
        )
        entry["deals"] += 1
    return {
        "deals": len(withdrawals),
        "packs": store.withdrawn_counts,
        "entries": len(entries),
        "latest": list(entries.values())[:_MOST_ENTRIES],
    }


def collection_figures(store: Folder) -> Iterator[CollectionFigures]:
    for collection in list(store.collections.values()):
        rows = collection_deals(store, collection)
        standing = rows.filter(~pl.col("withdrawn"))
        won = standing.filter(pl.col("difficulty").is_not_null())
        stride = max(1, ceil(len(won) / _MOST_POINTS))
        points = won.gather_every(stride)
        yield {
            "name": collection.name,
            "key": collection.key,
            "title_en": collection.titles["title_en"],
            "title_ru": collection.titles["title_ru"],
            "deals": len(standing),
            "withdrawn": len(rows) - len(standing),
            "won": len(won),
            "stride": stride,
            "steps": points["step"].to_list(),
            "difficulty": points["difficulty"].to_list(),
            "levels": points["level"].to_list(),
        }
