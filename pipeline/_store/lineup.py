"""How a folder's lineup is fixed and added to, and which deals the calendar's next days get."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, islice
from typing import Any

import polars as pl

from crescent_core.errors import InputError
from pipeline._grading.levels import LEVELS
from pipeline._messages import counted

from .changes import Change, Lineup, collection_key
from .folder import Folder

# A century: enough for any site, where a million deals would fill 2,700 years.
_MOST_DAYS = 36_525


def lineup_change(
    folder: Folder,
    named: Mapping[str, Any],
    packs: Sequence[str],
    limit: int | None,
    renumber: bool,
) -> Change | None:
    """What an export's options do to the lineup, if anything.

    `named` has those of `order`, `calendar`, `week` and `daily` that were given.
    """
    held = folder.last_lineup
    options = {name: value or None for name, value in named.items()}
    if named.get("calendar") == "":
        options = {"week": None, "daily": None} | options
    if held.daily and collection_key(options.get("daily") or "") == collection_key(held.daily):
        del options["daily"]
    wanted = held.model_copy(update=options)
    day_packs = tuple(level for level in LEVELS if level in packs)
    is_widened = renumber and "calendar" in named and set(day_packs) > set(held.day_packs)
    if folder.lineup == wanted and not is_widened:
        return None
    is_afresh = renumber or folder.lineup is None
    is_sorted_afresh = folder.lineup is None or (renumber and "order" in named)
    shape: dict[str, Any] = {"limit": limit} if is_sorted_afresh else {}
    if is_afresh or not folder.days:
        # A new edition's first export may be a quick one of a few rows. The calendar stays whole.
        is_kept = folder.lineup is None and held.calendar and wanted.calendar == held.calendar
        if is_kept and not is_widened:
            day_packs, limit = held.day_packs, held.day_limit
        shape |= {"day_packs": day_packs, "day_limit": limit}
        shape["earlier_releases"] = len(folder.releases) if limit else 0
    wanted = wanted.model_copy(update=shape)
    _require_sense(wanted)
    days = next_days(folder.after(Change(lineup=wanted)), keep_withdrawn=folder.inherited)
    change = Change(lineup=wanted, days=days)
    if not is_afresh and (moves := describe_moves(folder, folder.after(change))):
        raise InputError(
            f"these options would give {moves} of {folder.data} to other deals. Its lineup "
            f"is {_as_options(held)}. Leave the options out, or give `export` --renumber."
        )
    return change


def describe_moves(before: Folder, after: Folder) -> str:
    """Empty if every number and date stays."""
    old, new = (folder.deals.select("number").collect()["number"] for folder in (before, after))
    dates = sum(after.planned.get(date) != deal for date, deal in before.planned.items())
    moved = {"number": int((old != new).sum()), "date": dates}
    return " and ".join(counted(n, noun) for noun, n in moved.items() if n)


def next_days(folder: Folder, *, keep_withdrawn: bool = False) -> list[str]:
    """The deals that can be given a day now. A withdrawn one gets none unless it has a stand-in."""
    lineup = folder.lineup
    if lineup is None or lineup.calendar is None:
        return []
    room = min(_MOST_DAYS, (datetime.date.max - lineup.calendar).days + 1) - len(folder.days)
    if not room:
        return []
    taken = list(folder.days)
    if not keep_withdrawn:
        taken += folder.stand_ins.values()
        taken += (deal for deal in folder.withdrawals if not folder.on_show(deal))
    waiting = deals_for_days(folder).filter(~pl.col("id").is_in(taken))
    if lineup.week is None:
        return waiting["id"].head(room).to_list()
    weekday = lineup.calendar.weekday() + len(folder.days)
    return list(islice(_by_weekday(waiting, weekday, lineup.week), room))


def deals_for_days(folder: Folder) -> pl.DataFrame:
    """Those that a calendar draws on, in its order."""
    lineup = folder.last_lineup
    return _collected(folder) if lineup.daily else _packed(folder, lineup)


def _collected(folder: Folder) -> pl.DataFrame:
    """A deal of the day can be won."""
    return folder.with_ids(folder.daily.ids if folder.daily else [], "level").drop_nulls("level")


def _packed(folder: Folder, lineup: Lineup) -> pl.DataFrame:
    """The levels take turns within each release."""
    position = pl.col("position")
    deals = folder.index.filter(pl.col("pack").is_in(lineup.day_packs))
    deals = deals.with_columns(turn=position - position.min().over("release", "pack"))
    deals = deals.sort("release", "turn", pl.col("pack").cast(pl.Enum(LEVELS)))
    if limit := lineup.day_limit:
        # A deal past the limit would leave a hole in the site, so it waits for all that are within.
        is_reached = all(folder.sizes[pack] >= limit for pack in lineup.day_packs)
        is_later = pl.col("release") >= lineup.earlier_releases
        deals = deals.filter((position <= limit) | (is_later & is_reached))
        deals = deals.sort(position > limit, maintain_order=True)
    return deals


def _by_weekday(waiting: pl.DataFrame, weekday: int, week: Sequence[str]) -> Iterator[str]:
    """It ends where a level runs out. Another level on that day would have to give way later."""
    unused = {level: iter(waiting.filter(level=level)["id"]) for level in LEVELS}
    for day in count(weekday):
        deal = next(unused[week[day % len(week)]], None)
        if deal is None:
            return
        yield deal


def _require_sense(lineup: Lineup) -> None:
    if lineup.calendar is None and (lineup.week or lineup.daily):
        raise InputError(f"--{'week' if lineup.week else 'daily'} needs --calendar, the first day")
    if lineup.calendar and not lineup.daily:
        if not lineup.day_packs:
            raise InputError("a calendar needs easy, medium or hard among the exported packs")
        for level in lineup.week or ():
            if level not in lineup.day_packs:
                raise InputError(f"--week has days of {level}, so it needs --pack {level}")


def _as_options(lineup: Lineup) -> str:
    week = ",".join(lineup.week or ())
    given = {
        "order": lineup.order,
        "calendar": lineup.calendar,
        "week": week,
        "daily": lineup.daily,
    }
    return " ".join(f"--{name} {value}" for name, value in given.items() if value)
