"""The state of a data folder, found without its lock and without playing a game."""

import datetime
from itertools import takewhile
from pathlib import Path

from pydantic import BaseModel

from pipeline._export.calendar import calendar_days
from pipeline._export.choices import Choice
from pipeline._grading.levels import PACKS
from pipeline._report.labels import NIGHT_MEASURES
from pipeline._report.nights import source_figures
from pipeline._store.file_faults import file_faults
from pipeline._store.folder import Folder
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout
from pipeline._store.lock import is_held
from pipeline._store.shards import list_shards
from pipeline._store.store import Store, read_whole
from pipeline._store.withdrawals import count_withdrawn

from .night_dates import FAR_DAYS, days_ago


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


class CalendarState(BaseModel):
    """The unbroken run of days with a deal, from today or from the first day if that is later."""

    days_left: int
    last_day: datetime.date | None


class Health(BaseModel):
    """What damage keeps from being known is None."""

    data: str
    edition: int | None = None
    grader_version: int | None = None
    packs: dict[str, int] = dict.fromkeys(PACKS, 0)
    withdrawn: dict[str, int] = dict.fromkeys(PACKS, 0)
    last_night: Night | None = None
    nights_far_ahead: list[datetime.date] = []
    running: bool = False
    unfinished: Unfinished | None = None
    regeneration: str | None = None
    drift: list[Night] | None = None
    calendar: CalendarState | None = None
    damage: list[str] = []


def examine(data: Path, calendar: Choice) -> Health:
    health = Health(data=str(data))
    # Asked on both sides, so that a run which starts or ends meanwhile is not taken for a stall.
    running = is_held(data)
    try:
        health.unfinished = _unfinished(Layout(data))
    except DamagedFileError as error:
        health.damage = [str(error)]
    try:
        if Layout(data).manifest.exists() or not health.unfinished or _has_packs(data):
            health = read_whole(data, lambda store: _of(store, health, calendar), check=False)
    except DamagedFileError as error:
        health.damage = [str(error)]
    health.running = running or is_held(data)
    return health


def _has_packs(data: Path) -> bool:
    return bool(Layout(data).published_files())


def _unfinished(layout: Layout) -> Unfinished | None:
    journal = Folder(layout).read_journal()
    if journal is None or (plan := journal.unfinished) is None:
        return None
    shards = list_shards(layout.shards(plan.source), journal.shard_schema)
    graded = sum(shard.last - shard.first + 1 for shard in shards)
    deals = None if plan.per_level else plan.deals
    return Unfinished(kind=plan.kind, source=plan.source, graded=graded, deals=deals)


def _of(store: Store, known: Health, calendar: Choice) -> Health:
    manifest, health = store.manifest, known.model_copy()
    health.edition, health.grader_version = manifest.edition, manifest.grader_version
    health.regeneration = store.regeneration.source if store.regeneration else None
    health.damage = file_faults(store)
    if not store.pack_faults():
        health.withdrawn = count_withdrawn(store)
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


def _nights(store: Store, with_drift: bool) -> list[Night]:
    added = {each.date: each.published for each in store.manifest.releases if each.kind == "night"}
    figures = source_figures(store) if added and with_drift else []
    drifted = {each["name"]: [NIGHT_MEASURES[key] for key in each["drifted"]] for each in figures}
    return [
        Night(date=day, age_days=days_ago(day), added=added[day], drifted=drifted.get(str(day), []))
        for day in sorted(filter(None, added))
    ]


def _calendar(store: Store, choice: Choice) -> CalendarState:
    days = calendar_days(store, choice)
    left = list(takewhile(days.get, (day for day in days if days_ago(day) <= 0)))
    return CalendarState(days_left=len(left), last_day=left[-1] if left else None)
