"""`status`: how a data folder is doing, found without its lock and without playing a game."""

import datetime
import shlex
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from crescent_core.errors import InputError
from pipeline._export.earlier_export import read_export
from pipeline._export.witness import steps_after_restore
from pipeline._factory.editions import REGENERATION
from pipeline._grading.deals import Row
from pipeline._grading.levels import PACKS
from pipeline._messages import counted, some
from pipeline._report.drift import drift_flags
from pipeline._report.labels import NIGHT_MEASURES
from pipeline._store import derived
from pipeline._store.folder import Folder, open_log
from pipeline._store.guard import is_web_export
from pipeline._store.layout import Layout
from pipeline._store.lock import is_held
from pipeline._store.log import REPAIR
from pipeline._store.sealed import DamagedFileError
from pipeline._store.writer import unfinished_jobs

from . import dates
from .dates import FAR_DAYS, days_ago, describe_age

_WITHDRAWALS_SHOWN = 5


class Limits(NamedTuple):
    max_age: int | None = None
    min_days_left: int | None = None
    no_drift: bool = False


def status(data: Path, limits: Limits, site: Path | None = None) -> Row:
    """What damage keeps from being known stays None."""
    # Asked on both sides, so that a run which starts or ends meanwhile is not taken for a stall.
    was_running = is_held(Layout(data))
    health: Row = {
        "data": str(data),
        **dict.fromkeys(("edition", "grader_version")),
        **{key: dict.fromkeys(PACKS, 0) for key in ("packs", "withdrawn")},
        **{key: [] for key in ("latest_withdrawals", "nights_far_ahead", "damage")},
        **dict.fromkeys(("last_night", "unfinished", "regeneration", "drift", "calendar", "site")),
    }
    try:
        log, folder = open_log(data, may_be_empty=True)
    except DamagedFileError as error:
        health |= {"damage": [str(error)], "running": was_running}
        return {"ok": False, "problems": health["damage"], **health}
    damage = [*log.damage(log.files_read, spare_only=True), *derived.damage(log)]
    health["damage"] = [f"{each}. {REPAIR}" for each in damage]
    health["running"] = was_running or is_held(log.layout)
    health["unfinished"] = _unfinished(folder, health["running"])
    if folder.releases:
        health |= _of(folder)
    elif not health["unfinished"]:
        raise InputError(f"{data} holds no packs yet. Make them with `crescent build`.")
    missed = _missed(health, limits, folder.last_lineup.daily, has_site=bool(site))
    problems = [*health["damage"], *missed]
    if site:
        health["site"], faults = _site(folder, site, limits)
        problems += faults
    return {"ok": not problems, "problems": problems, **health}


def _of(folder: Folder) -> Row:
    withdrawn, nights = folder.withdrawn_counts, _nights(folder)
    # One mistyped year must not make a stalled site look fresh ever after.
    near = [night for night in nights if night["age_days"] >= -FAR_DAYS]
    is_regenerating = Layout(folder.data).graded(REGENERATION).exists()
    first_day = folder.lineup and folder.lineup.calendar
    days = [date for date, deal in folder.calendar.items() if deal]
    return {
        "edition": folder.edition,
        "grader_version": folder.grader_version,
        "packs": {pack: folder.sizes[pack] - withdrawn[pack] for pack in PACKS},
        "withdrawn": withdrawn,
        "latest_withdrawals": _latest_withdrawals(folder),
        "last_night": (near or nights)[-1] if nights else None,
        "nights_far_ahead": [night["date"] for night in nights[len(near) :]],
        "regeneration": "A new edition" if is_regenerating else None,
        "drift": [night for night in nights if night["drifted"]],
        "calendar": _days_left(days, first_day) if first_day else None,
    }


def _unfinished(folder: Folder, at_work: bool) -> Row | None:
    """`deals` is None for a run that goes on until the packs are full."""
    for job in unfinished_jobs(folder):
        plan, path = job.plans[0], Layout(folder.data).graded(job.source)
        graded = path.read_bytes().count(b"\n") if path.exists() else 0
        deals = None if plan.per_level else plan.deals
        progress = {"graded": graded, "deals": deals, "at_work": at_work}
        return {"kind": plan.kind, "source": plan.source, **progress}
    return None


def _latest_withdrawals(folder: Folder) -> list[Row]:
    """Each is one deal or one night."""
    entries = folder.withdrawals.values()
    named = {f"night-{entry.night}" if entry.night else entry.id: entry for entry in entries}
    latest = list(named.items())[-_WITHDRAWALS_SHOWN:]
    return [{"what": what, "date": entry.date, "reason": entry.reason} for what, entry in latest]


def _nights(folder: Folder) -> list[Row]:
    added = {
        each.date: sum(each.added.values()) for each in folder.releases if each.kind == "night"
    }
    flags = drift_flags(folder) if added else {}
    return [
        {
            "date": str(day),
            "age_days": days_ago(day),
            "added": added[day],
            "drifted": [NIGHT_MEASURES[key] for key in flags.get(str(day), [])],
        }
        for day in sorted(filter(None, added))
    ]


def _days_left(days: Iterable[datetime.date], first: datetime.date) -> Row:
    """The unbroken run of days with a deal, from today or from the first day if that is later."""
    start, served = max(first, dates.today()).toordinal(), {day.toordinal() for day in days}
    end = next(day for day in count(start) if day not in served)
    last_day = str(datetime.date.fromordinal(end - 1)) if end > start else None
    return {"days_left": end - start, "last_day": last_day, "has_begun": first <= dates.today()}


def _site(folder: Folder, out: Path, limits: Limits) -> tuple[Row, list[str]]:
    """A web export as its files have it, and its problems. It has no deals if none is there."""
    witness, problems = read_export(out, "web"), []
    ids = witness.places["id"].unique()
    days = witness.places["date"].drop_nulls().str.to_date("%Y-%m-%d").to_list()
    calendar = _days_left(days, min(days, default=datetime.date.max))
    withdrawn = [deal for deal in folder.withdrawals if deal in ids]
    step = steps_after_restore(witness, folder)
    if unknown := (~ids.is_in(folder.index["id"].implode())).sum():
        step = step or "It may be of another edition or folder."
        shown = counted(int(unknown), "deal")
        problems.append(f"The site at {out} shows {shown} that the folder lacks. {step}")
    elif step:
        problems.append(f"The site at {out} knows of nights that the folder lacks. {step}")
    if ids.is_empty() and is_web_export(out):
        problems.append(f"The site at {out} has lost its deals. Run `crescent export`.")
    if withdrawn:
        shown = f"{counted(len(withdrawn), 'withdrawn deal')}: {some(withdrawn)}"
        problems.append(f"The site at {out} still shows {shown}. Run `crescent export`.")
    if lack := _too_few_days(calendar, limits):
        problems.append(f"The site at {out} has {lack}. `crescent export` adds what there is.")
    site = {"out": str(out), "deals": len(ids), "withdrawn": withdrawn, "calendar": calendar}
    return site, problems


def _missed(health: Row, limits: Limits, daily: str | None, has_site: bool) -> Iterator[str]:
    night, calendar, run = health["last_night"], health["calendar"], health["unfinished"]
    if run and not run["at_work"]:
        advice = " If --minutes stops it every time, allow more." if run["kind"] == "night" else ""
        yield (
            f"{run['source']} is unfinished, and no run is at work on it. "
            f"The next run finishes it first.{advice}"
        )
    if limits.max_age is not None:
        if not night:
            yield f"No night has been published; --max-age is {limits.max_age:,}."
        elif night["age_days"] > limits.max_age:
            age = describe_age(night["age_days"])
            yield f"The last night, {night['date']}, was {age}; --max-age is {limits.max_age:,}."
    if calendar and (lack := _too_few_days(calendar, limits)):
        option = f" --daily {shlex.quote(daily)}" if daily else ""
        yield f"The calendar has {lack}. `crescent nightly{option}` adds days."
    if limits.min_days_left and not calendar and not has_site:
        yield "There is no calendar for --min-days-left: `crescent export --calendar` sets one."
    if limits.no_drift and night and night["drifted"]:
        yield f"The last night, {night['date']}, has drifted: {', '.join(night['drifted'])}."


def _too_few_days(calendar: Row, limits: Limits) -> str | None:
    left, least = calendar["days_left"], limits.min_days_left or 0
    if calendar["has_begun"] and not left:
        return "no deal for today"
    return f"{counted(left, 'day')} left; --min-days-left is {least:,}" if left < least else None
