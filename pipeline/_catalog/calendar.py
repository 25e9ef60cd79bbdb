"""Which deal is the deal of which day. Later releases only add days at the end."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count, zip_longest

from crescent_core.errors import InputError
from pipeline._catalog.lineup import Lineup
from pipeline._catalog.withdrawals import read_withdrawals, recorded_basis, stand_ins
from pipeline._grading.levels import ANY, LEVELS
from pipeline._store.store import Store

from .numbering import release_spans

PackPosition = tuple[str, int]
Days = dict[datetime.date, PackPosition | None]
"""Each day's deal. None stands for a withdrawn one for which no stand-in is left."""
Releases = Mapping[str, Sequence[range]]
"""The chosen positions of each chosen pack, a range for each release."""

# A century: enough for any site, where a million deals would fill 2,700 years.
_MAX_DAYS = 36_525


def plan_days(store: Store, lineup: Lineup) -> Days:
    """Refuses a calendar that would not have even its first day."""
    days = calendar_days(store, lineup)
    if lineup.calendar and not days:
        levels = f"{', '.join(LEVELS[:-1])} or {LEVELS[-1]}"
        needed = lineup.week[lineup.calendar.weekday()] if lineup.week else levels
        raise InputError(f"a calendar needs deals from the {needed} pack")
    return days


def calendar_days(store: Store, lineup: Lineup) -> Days:
    """Only stand-ins come from the Any pack: a deal of the day can be won."""
    if (first := lineup.calendar) is None:
        return {}
    levels = {each: release_spans(store, each, lineup) for each in LEVELS if each in lineup.packs}
    deals = _by_weekday(levels, first, lineup.week) if lineup.week else _in_turn(levels)
    replaced = {
        (deal.pack, deal.position): (ANY, stand_in.position) if stand_in else None
        for deal, stand_in in stand_ins(
            store, read_withdrawals(store), recorded_basis(store)
        ).items()
    }
    days = range(min(_MAX_DAYS, (datetime.date.max - first).days + 1))
    return {
        first + datetime.timedelta(days=day): replaced.get(deal, deal)
        for day, deal in zip(days, deals, strict=False)
    }


def _in_turn(levels: Releases) -> Iterator[PackPosition]:
    for release in zip(*levels.values(), strict=True):
        for turn in zip_longest(*release):
            yield from (deal for deal in zip(levels, turn, strict=True) if deal[1])


def _by_weekday(
    levels: Releases, first: datetime.date, week: Sequence[str]
) -> Iterator[PackPosition]:
    """It ends where a level runs out. Another level on that day would have to give way later."""
    unused = {level: chain(*levels.get(level, ())) for level in week}
    for day in count(first.weekday()):
        level = week[day % len(week)]
        if (position := next(unused[level], None)) is None:
            return
        yield level, position
