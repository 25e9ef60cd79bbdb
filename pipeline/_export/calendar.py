"""Which deal is the deal of which day. Later releases only add days at the end."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count, zip_longest

from crescent_core.errors import InputError
from pipeline._grading.levels import ANY, LEVELS
from pipeline._store.store import Store
from pipeline._store.withdrawals import read_withdrawals

from .choices import Choice
from .stand_ins import recorded_basis, stand_ins

PackPosition = tuple[str, int]
Days = dict[datetime.date, PackPosition | None]
"""Each day's deal. None stands for a withdrawn one for which no stand-in is left."""
Releases = Mapping[str, Sequence[range]]
"""The chosen positions of each chosen pack, a range for each release."""

# A century: enough for any site, where a million deals would fill 2,700 years.
_MAX_DAYS = 36_525


def chosen_releases(store: Store, choice: Choice) -> Releases:
    """The limit comes before any sorting: the easiest part of a pack would not keep its promise."""

    def chosen(pack: str) -> list[range]:
        end = (choice.limit or store.manifest.packs[pack].count) + 1
        spans = (release.packs[pack].positions for release in store.manifest.releases)
        return [range(span.start, min(span.stop, end)) for span in spans]

    return {pack: chosen(pack) for pack in choice.packs}


def plan_days(store: Store, choice: Choice) -> Days:
    """Refuses a calendar that would not have even its first day."""
    days = calendar_days(store, choice)
    if choice.calendar and not days:
        levels = f"{', '.join(LEVELS[:-1])} or {LEVELS[-1]}"
        needed = choice.week[choice.calendar.weekday()] if choice.week else levels
        raise InputError(f"a calendar needs deals from the {needed} pack")
    return days


def calendar_days(store: Store, choice: Choice) -> Days:
    """Only stand-ins come from the Any pack: a deal of the day can be won."""
    if (first := choice.calendar) is None:
        return {}
    releases = chosen_releases(store, choice)
    levels = {level: releases[level] for level in LEVELS if level in releases}
    deals = _by_weekday(levels, first, choice.week) if choice.week else _in_turn(levels)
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
