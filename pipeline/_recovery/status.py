"""`status`: how a data folder is doing, found without its lock and without playing a game."""

import datetime
from collections.abc import Collection, Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from crescent_core.errors import InputError
from pipeline import _dates
from pipeline._catalog.lineup import Lineup
from pipeline._catalog.numbering import calendar_days
from pipeline._catalog.withdrawals import count_withdrawn, read_withdrawals
from pipeline._dates import FAR_DAYS, days_ago, describe_age
from pipeline._export.published import read_site
from pipeline._grading.columns import Row
from pipeline._grading.levels import PACKS
from pipeline._messages import counted
from pipeline._recovery.diagnosis import diagnose
from pipeline._report.drift import drift_flags
from pipeline._report.labels import NIGHT_MEASURES
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout
from pipeline._store.lock import is_finishing, is_held
from pipeline._store.publisher import Publisher
from pipeline._store.shards import list_shards
from pipeline._store.store import Store, read_whole

_WITHDRAWALS_SHOWN = 5
_FAULTS_SHOWN = 10


class Limits(NamedTuple):
    max_age: int | None = None
    min_days_left: int | None = None
    no_drift: bool = False


class Night(BaseModel):
    date: datetime.date
    age_days: int
    added: int
    drifted: list[str]


class Unfinished(BaseModel):
    kind: str
    source: str
    graded: int
    deals: int | None
    """None for a run that goes on until the packs are full."""
    at_work: bool = False


class Withdrawn(BaseModel):
    """One deal or one night."""

    what: str
    date: str
    reason: str | None


class CalendarState(BaseModel):
    """The unbroken run of days with a deal, from today or from the first day if that is later."""

    days_left: int
    last_day: datetime.date | None


class SiteState(BaseModel):
    """A web export, as its files have it. It has no deals if nothing was exported there."""

    out: str
    deals: int
    withdrawn: list[str]
    calendar: CalendarState


class Health(BaseModel):
    """What damage keeps from being known is None."""

    data: str
    edition: int | None = None
    grader_version: int | None = None
    packs: dict[str, int] = dict.fromkeys(PACKS, 0)
    withdrawn: dict[str, int] = dict.fromkeys(PACKS, 0)
    latest_withdrawals: list[Withdrawn] = []
    last_night: Night | None = None
    nights_far_ahead: list[datetime.date] = []
    running: bool = False
    unfinished: Unfinished | None = None
    regeneration: str | None = None
    drift: list[Night] | None = None
    calendar: CalendarState | None = None
    site: SiteState | None = None
    damage: list[str] = []


def status(data: Path, calendar: Lineup, limits: Limits, site: Path | None = None) -> Row:
    if not data.is_dir():
        raise InputError(f"there is no folder {data}. Make packs with `crescent build`.")
    health = _examine(data, calendar, site)
    problems = [
        *_damage(health),
        *_stall(health),
        *_missed(health, limits),
        *_stale(health, limits),
    ]
    return {"ok": not problems, "problems": problems, **health.model_dump(mode="json")}


def _examine(data: Path, calendar: Lineup, site: Path | None) -> Health:
    health = Health(data=str(data))
    # Asked on both sides, so that a run which starts or ends meanwhile is not taken for a stall.
    running, finishing = is_held(data), is_finishing(data)
    try:
        health.unfinished = _unfinished(Layout(data))
    except DamagedFileError as error:
        health.damage = [str(error)]
    try:
        # A folder whose first run is unfinished has nothing more to show.
        if Layout(data).has_published() or not health.unfinished:
            health = read_whole(data, lambda store: _of(store, health, calendar, site), check=False)
        elif calendar.calendar:
            health.calendar = CalendarState(days_left=0, last_day=None)
    except DamagedFileError as error:
        health.damage = [str(error)]
    health.running = running or is_held(data)
    if health.unfinished:
        health.unfinished.at_work = finishing or is_finishing(data)
    return health


def _unfinished(layout: Layout) -> Unfinished | None:
    journal = Publisher(layout).read_journal()
    if journal is None or journal.regenerating or (plan := journal.unfinished) is None:
        return None
    shards = list_shards(layout.shards(plan.source), journal.shard_schema)
    graded = sum(shard.last - shard.first + 1 for shard in shards)
    deals = None if plan.per_level else plan.deals
    return Unfinished(kind=plan.kind, source=plan.source, graded=graded, deals=deals)


def _of(store: Store, known: Health, calendar: Lineup, site: Path | None) -> Health:
    manifest, health = store.manifest, known.model_copy()
    health.edition, health.grader_version = manifest.edition, manifest.grader_version
    health.regeneration = store.regeneration.source if store.regeneration else None
    health.damage = list(map(str, diagnose(store)))
    if not store.damage:
        health.withdrawn = count_withdrawn(store)
        health.latest_withdrawals = _latest_withdrawals(store)
        if calendar.calendar:
            days = calendar_days(store, calendar)
            health.calendar = _days_left(
                [date for date in days if days[date].shown], calendar.calendar
            )
        health.site = _site(store, site) if site else None
    health.packs = {pack: manifest.packs[pack].count - health.withdrawn[pack] for pack in PACKS}
    nights = _nights(store, with_drift=not health.damage)
    if not health.damage:
        health.drift = [night for night in nights if night.drifted]
    # One mistyped year must not make a stalled site look fresh ever after.
    near = [night for night in nights if night.age_days >= -FAR_DAYS]
    health.nights_far_ahead = [night.date for night in nights[len(near) :]]
    health.last_night = (near or nights)[-1] if nights else None
    return health


def _latest_withdrawals(store: Store) -> list[Withdrawn]:
    entries = read_withdrawals(store).values()
    named = {f"night-{entry.night}" if entry.night else entry.id: entry for entry in entries}
    latest = list(named.items())[-_WITHDRAWALS_SHOWN:]
    return [Withdrawn(what=what, date=entry.date, reason=entry.reason) for what, entry in latest]


def _nights(store: Store, with_drift: bool) -> list[Night]:
    added = {each.date: each.published for each in store.manifest.releases if each.kind == "night"}
    flags = drift_flags(store) if added and with_drift else {}
    drifted = {name: [NIGHT_MEASURES[key] for key in keys] for name, keys in flags.items()}
    return [
        Night(date=day, age_days=days_ago(day), added=added[day], drifted=drifted.get(str(day), []))
        for day in sorted(filter(None, added))
    ]


def _days_left(days: Collection[datetime.date], first: datetime.date) -> CalendarState:
    start, served = max(first, _dates.today()).toordinal(), {day.toordinal() for day in days}
    end = next(day for day in count(start) if day not in served)
    last_day = datetime.date.fromordinal(end - 1) if end > start else None
    return CalendarState(days_left=end - start, last_day=last_day)


def _site(store: Store, out: Path) -> SiteState:
    site = read_site(out)
    ids = {deal for by_number in site.ids.values() for deal in by_number.values()}
    return SiteState(
        out=str(out),
        deals=len(ids),
        withdrawn=[deal for deal in read_withdrawals(store) if deal in ids],
        calendar=_days_left(site.days, min(site.days, default=datetime.date.min)),
    )


def _damage(health: Health) -> Iterator[str]:
    yield from health.damage[:_FAULTS_SHOWN]
    if (more := len(health.damage) - _FAULTS_SHOWN) > 0:
        yield f"`crescent verify` lists {counted(more, 'more fault')}."


def _stall(health: Health) -> Iterator[str]:
    if (run := health.unfinished) and not run.at_work:
        advice = " If --minutes stops it every time, allow more." if run.kind == "night" else ""
        yield (
            f"{run.source} is unfinished, and no run is at work on it. "
            f"The next run finishes it first.{advice}"
        )


def _missed(health: Health, limits: Limits) -> Iterator[str]:
    night, calendar = health.last_night, health.calendar
    if limits.max_age is not None:
        if night and night.age_days > limits.max_age:
            age = describe_age(night.age_days)
            yield f"The last night, {night.date}, was {age}; --max-age is {limits.max_age:,}."
        elif not night and not health.damage:
            yield f"No night has been published; --max-age is {limits.max_age:,}."
    if calendar and calendar.days_left < (limits.min_days_left or 0):
        left = counted(calendar.days_left, "day")
        yield f"The calendar has {left} left; --min-days-left is {limits.min_days_left:,}."
    if limits.no_drift and night and night.drifted:
        yield f"The last night, {night.date}, has drifted: {', '.join(night.drifted)}."


def _stale(health: Health, limits: Limits) -> Iterator[str]:
    if (site := health.site) and site.withdrawn:
        yield (
            f"The site at {site.out} still shows {counted(len(site.withdrawn), 'withdrawn deal')}, "
            f"last {site.withdrawn[-1]}. Run `crescent export`."
        )
    if site and site.calendar.days_left < (limits.min_days_left or 0):
        yield (
            f"The site at {site.out} has {counted(site.calendar.days_left, 'day')} left; "
            f"--min-days-left is {limits.min_days_left:,}. `crescent export` adds what there is."
        )
