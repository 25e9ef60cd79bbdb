"""The state of a data folder, found without its lock and without playing a game."""

from itertools import takewhile
from pathlib import Path

from pipeline._catalog.calendar import calendar_days
from pipeline._catalog.lineup import Lineup
from pipeline._catalog.withdrawals import count_withdrawn, read_withdrawals
from pipeline._dates import FAR_DAYS, days_ago
from pipeline._grading.levels import PACKS
from pipeline._report.drift import drift_flags
from pipeline._report.labels import NIGHT_MEASURES
from pipeline._store.file_faults import file_faults
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout
from pipeline._store.lock import is_finishing, is_held
from pipeline._store.publisher import Publisher
from pipeline._store.shards import list_shards
from pipeline._store.store import Store, read_whole

from .state import CalendarState, Health, Night, Unfinished, Withdrawn

_WITHDRAWALS_SHOWN = 5


def examine(data: Path, calendar: Lineup) -> Health:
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
            health = read_whole(data, lambda store: _of(store, health, calendar), check=False)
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


def _of(store: Store, known: Health, calendar: Lineup) -> Health:
    manifest, health = store.manifest, known.model_copy()
    health.edition, health.grader_version = manifest.edition, manifest.grader_version
    health.regeneration = store.regeneration.source if store.regeneration else None
    health.damage = file_faults(store)
    if not store.pack_faults():
        health.withdrawn = count_withdrawn(store)
        health.latest_withdrawals = _latest_withdrawals(store)
        health.calendar = _calendar(store, calendar) if calendar.calendar else None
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


def _calendar(store: Store, choice: Lineup) -> CalendarState:
    days = calendar_days(store, choice)
    left = list(takewhile(days.get, (day for day in days if days_ago(day) <= 0)))
    return CalendarState(days_left=len(left), last_day=left[-1] if left else None)
