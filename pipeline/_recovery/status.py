"""`status`: how a data folder is doing, found without its lock and without playing a game."""

import datetime
from collections.abc import Collection, Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pipeline import _dates
from pipeline._catalog.lineup import Lineup
from pipeline._catalog.numbering import calendar_days
from pipeline._catalog.withdrawals import count_withdrawn, read_withdrawals
from pipeline._dates import FAR_DAYS, days_ago, describe_age
from pipeline._export.web_data import read_site
from pipeline._grading.columns import Row
from pipeline._grading.levels import PACKS
from pipeline._messages import counted
from pipeline._report.drift import drift_flags
from pipeline._report.labels import NIGHT_MEASURES
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout
from pipeline._store.lock import is_finishing, is_held
from pipeline._store.manifest import Journal
from pipeline._store.shards import list_shards
from pipeline._store.store import Store, read_whole

from .diagnosis import diagnose

_WITHDRAWALS_SHOWN = 5
_FAULTS_SHOWN = 10


class Limits(NamedTuple):
    max_age: int | None = None
    min_days_left: int | None = None
    no_drift: bool = False


def status(data: Path, calendar: Lineup, limits: Limits, site: Path | None = None) -> Row:
    health = _examine(data, calendar, site)
    problems = [*_troubles(health), *_missed(health, limits), *_stale(health["site"], limits)]
    return {"ok": not problems, "problems": problems, **health}


def _examine(data: Path, calendar: Lineup, site: Path | None) -> Row:
    """What damage keeps from being known stays None."""
    health: Row = {
        "data": str(data),
        **dict.fromkeys(("edition", "grader_version")),
        **{key: dict.fromkeys(PACKS, 0) for key in ("packs", "withdrawn")},
        **{key: [] for key in ("latest_withdrawals", "nights_far_ahead", "damage")},
        **dict.fromkeys(("last_night", "unfinished", "regeneration", "drift", "calendar", "site")),
    }
    # Asked on both sides, so that a run which starts or ends meanwhile is not taken for a stall.
    layout, running, finishing = Layout(data), is_held(data), is_finishing(data)
    health["unfinished"] = _unfinished(layout)
    try:
        # A folder whose first run is unfinished has nothing more to show.
        if layout.has_published() or not health["unfinished"]:
            health |= read_whole(data, lambda store: _of(store, calendar, site), check=False)
        elif calendar.calendar:
            health["calendar"] = _days_left([], calendar.calendar)
    except DamagedFileError as error:
        health["damage"] = [str(error)]
    if health["unfinished"]:
        health["unfinished"]["at_work"] = finishing or is_finishing(data)
    return health | {"running": running or is_held(data)}


def _unfinished(layout: Layout) -> Row | None:
    """`deals` is None for a run that goes on until the packs are full."""
    journal = Journal.read_if_sound(layout.journal)
    if journal is None or journal.regenerating or (plan := journal.unfinished) is None:
        return None
    shards = list_shards(layout.shards(plan.source), journal.shard_schema)
    graded = sum(shard.last - shard.first + 1 for shard in shards)
    deals = None if plan.per_level else plan.deals
    return {"kind": plan.kind, "source": plan.source, "graded": graded, "deals": deals}


def _of(store: Store, calendar: Lineup, site: Path | None) -> Row:
    manifest, damage = store.manifest, list(map(str, diagnose(store)))
    withdrawn = dict.fromkeys(PACKS, 0) if store.damage else count_withdrawn(store)
    regeneration = _unfinished(store.layout.regeneration)
    nights = _nights(store, with_drift=not damage)
    # One mistyped year must not make a stalled site look fresh ever after.
    near = [night for night in nights if night["age_days"] >= -FAR_DAYS]
    health: Row = {
        "edition": manifest.edition,
        "grader_version": manifest.grader_version,
        "packs": {pack: manifest.packs[pack].count - withdrawn[pack] for pack in PACKS},
        "withdrawn": withdrawn,
        "last_night": (near or nights)[-1] if nights else None,
        "nights_far_ahead": [night["date"] for night in nights[len(near) :]],
        "regeneration": regeneration["source"] if regeneration else None,
        "drift": None if damage else [night for night in nights if night["drifted"]],
        "damage": damage,
    }
    if not store.damage:
        health["latest_withdrawals"] = _latest_withdrawals(store)
        health["site"] = _site(store, site) if site else None
        if calendar.calendar:
            shown = [date for date, day in calendar_days(store, calendar).items() if day.shown]
            health["calendar"] = _days_left(shown, calendar.calendar)
    return health


def _latest_withdrawals(store: Store) -> list[Row]:
    """Each is one deal or one night."""
    entries = read_withdrawals(store).values()
    named = {f"night-{entry.night}" if entry.night else entry.id: entry for entry in entries}
    latest = list(named.items())[-_WITHDRAWALS_SHOWN:]
    return [{"what": what, "date": entry.date, "reason": entry.reason} for what, entry in latest]


def _nights(store: Store, with_drift: bool) -> list[Row]:
    added = {each.date: each.published for each in store.manifest.releases if each.kind == "night"}
    flags = drift_flags(store) if added and with_drift else {}
    return [
        {
            "date": str(day),
            "age_days": days_ago(day),
            "added": added[day],
            "drifted": [NIGHT_MEASURES[key] for key in flags.get(str(day), [])],
        }
        for day in sorted(filter(None, added))
    ]


def _days_left(days: Collection[datetime.date], first: datetime.date) -> Row:
    """The unbroken run of days with a deal, from today or from the first day if that is later."""
    start, served = max(first, _dates.today()).toordinal(), {day.toordinal() for day in days}
    end = next(day for day in count(start) if day not in served)
    last_day = str(datetime.date.fromordinal(end - 1)) if end > start else None
    return {"days_left": end - start, "last_day": last_day}


def _site(store: Store, out: Path) -> Row:
    """A web export, as its files have it. It has no deals if nothing was exported there."""
    site = read_site(out)
    ids = {deal for by_number in site.ids.values() for deal in by_number.values()}
    return {
        "out": str(out),
        "deals": len(ids),
        "withdrawn": [deal for deal in read_withdrawals(store) if deal in ids],
        "calendar": _days_left(site.days, min(site.days, default=datetime.date.min)),
    }


def _troubles(health: Row) -> Iterator[str]:
    yield from health["damage"][:_FAULTS_SHOWN]
    if (more := len(health["damage"]) - _FAULTS_SHOWN) > 0:
        yield f"`crescent verify` lists {counted(more, 'more fault')}."
    if (run := health["unfinished"]) and not run["at_work"]:
        advice = " If --minutes stops it every time, allow more." if run["kind"] == "night" else ""
        yield (
            f"{run['source']} is unfinished, and no run is at work on it. "
            f"The next run finishes it first.{advice}"
        )


def _missed(health: Row, limits: Limits) -> Iterator[str]:
    night, calendar = health["last_night"], health["calendar"]
    if limits.max_age is not None:
        if night and night["age_days"] > limits.max_age:
            age = describe_age(night["age_days"])
            yield f"The last night, {night['date']}, was {age}; --max-age is {limits.max_age:,}."
        elif not night and not health["damage"]:
            yield f"No night has been published; --max-age is {limits.max_age:,}."
    if calendar and (lack := _too_few_days(calendar, limits)):
        yield f"The calendar has {lack}."
    if limits.no_drift and night and night["drifted"]:
        yield f"The last night, {night['date']}, has drifted: {', '.join(night['drifted'])}."


def _stale(site: Row | None, limits: Limits) -> Iterator[str]:
    if site and (shown := site["withdrawn"]):
        yield (
            f"The site at {site['out']} still shows {counted(len(shown), 'withdrawn deal')}, "
            f"last {shown[-1]}. Run `crescent export`."
        )
    if site and (lack := _too_few_days(site["calendar"], limits)):
        yield f"The site at {site['out']} has {lack}. `crescent export` adds what there is."


def _too_few_days(calendar: Row, limits: Limits) -> str | None:
    left, least = calendar["days_left"], limits.min_days_left or 0
    return f"{counted(left, 'day')} left; --min-days-left is {least:,}" if left < least else None
