"""Which deal has which number and which day. Later releases only add at the end of each."""

import datetime
from collections.abc import Iterator, Sequence
from itertools import count, zip_longest
from typing import NamedTuple

import polars as pl

from pipeline._grading.columns import Row
from pipeline._grading.levels import ANY, LEVELS
from pipeline._store.store import Store

from .collections import held_rows, require_collection
from .lineup import Lineup
from .withdrawals import read_withdrawals, stand_ins

# A century: enough for any site, where a million deals would fill 2,700 years.
_MAX_DAYS = 36_525


def release_spans(store: Store, pack: str, lineup: Lineup) -> list[range]:
    """The positions that go out, a range for each release.

    The limit comes before any sorting: the easiest part of a pack would not keep its promise.
    """
    end = (lineup.limit or store.manifest.packs[pack].count) + 1
    spans = (release.packs[pack].positions for release in store.manifest.releases)
    return [range(span.start, min(span.stop, end)) for span in spans]


def numbered(store: Store, pack: str, lineup: Lineup) -> pl.DataFrame:
    """`number`, `position` and `id` of the pack's deals that go out, withdrawn ones included.

    Each release is sorted by itself, so that a later one moves no number.
    """
    deals = store.scan_pack(pack).head(lineup.limit or store.manifest.packs[pack].count)
    if lineup.sorts(pack):
        starts = pl.Series([span.start for span in release_spans(store, pack, lineup) if span])
        release = pl.lit(starts.cast(pl.Int64)).search_sorted(pl.col("position"), "right")
        deals = deals.sort(release, "difficulty", "position")
    return deals.select("position", "id").collect().with_row_index("number", offset=1)


def exported_number(store: Store, deal: Row, lineup: Lineup) -> int | None:
    position: int | None = deal["position"]
    if position is None or (lineup.limit and position > lineup.limit):
        return None
    if not lineup.sorts(deal["pack"]):
        return position
    return int(numbered(store, deal["pack"], lineup).filter(position=position)["number"].item())


class Listed(NamedTuple):
    """A deal where it stands. `key` is a pack's name or a collection's key."""

    key: str
    position: int
    id: str


class Day(NamedTuple):
    """If the planned deal is withdrawn, a stand-in is shown, or nothing if none is left."""

    planned: Listed
    shown: Listed | None


def calendar_days(store: Store, lineup: Lineup) -> dict[datetime.date, Day]:
    """Only stand-ins come from the Any pack: a deal of the day can be won."""
    if (first := lineup.calendar) is None:
        return {}
    in_turn = list(_collected(store, lineup.daily) if lineup.daily else _packed(store, lineup))
    deals = _by_weekday(in_turn, first, lineup.week) if lineup.week else (d for _, d in in_turn)
    chosen = stand_ins(store, read_withdrawals(store))
    replaced = {
        deal.id: Listed(ANY, stand_in.position, stand_in.id) if stand_in else None
        for deal, stand_in in chosen.items()
    }
    days = range(min(_MAX_DAYS, (datetime.date.max - first).days + 1))
    return {
        first + datetime.timedelta(days=day): Day(deal, replaced.get(deal.id, deal))
        for day, deal in zip(days, deals, strict=False)
    }


def _packed(store: Store, lineup: Lineup) -> Iterator[tuple[str, Listed]]:
    """The levels take turns within each release."""
    levels = [level for level in LEVELS if level in lineup.packs]
    ids = [store.scan_pack(level).select("id").head(_MAX_DAYS).collect()["id"] for level in levels]
    for release in zip(*(release_spans(store, level, lineup) for level in levels), strict=True):
        for turn in zip_longest(*(range(s.start, min(s.stop, _MAX_DAYS + 1)) for s in release)):
            for level, own_ids, position in zip(levels, ids, turn, strict=True):
                if position:
                    yield level, Listed(level, position, own_ids[position - 1])


def _collected(store: Store, name: str) -> Iterator[tuple[str, Listed]]:
    collection = require_collection(store, name)
    key, rows = collection.key, held_rows(store, collection).select("level", "id").iter_rows()
    return ((level, Listed(key, step, id)) for step, (level, id) in enumerate(rows, 1) if level)


def _by_weekday(
    deals: list[tuple[str, Listed]], first: datetime.date, week: Sequence[str]
) -> Iterator[Listed]:
    """It ends where a level runs out. Another level on that day would have to give way later."""
    unused = {level: iter([deal for own, deal in deals if own == level]) for level in set(week)}
    for day in count(first.weekday()):
        if (deal := next(unused[week[day % len(week)]], None)) is None:
            return
        yield deal
