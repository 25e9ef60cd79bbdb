"""What a web export has published, read back from its files, and what another would change."""

import datetime
import json
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pipeline._grading.levels import ANY
from pipeline._messages import counted

from .selection import Selection

# A damaged file shows players nothing, and must not stop the export that would mend it.
_DAMAGED = (OSError, ValueError, LookupError, TypeError, RecursionError)


class Site(NamedTuple):
    """By the key of a pack or a collection, its ids by number; and each day's key and id."""

    ids: dict[str, dict[int, str]]
    days: dict[datetime.date, tuple[str, str]]
    unlisted: set[str]
    """The keys whose deals players reach only by their days."""


def read_site(folder: Path) -> Site:
    site = Site(defaultdict(dict), {}, set())
    for chunk in folder.glob("data/packs/*/*.json"):
        key = chunk.parent.name
        with suppress(*_DAMAGED):
            for deal in json.loads(chunk.read_bytes())["deals"]:
                site.ids[key][int(deal["number"])] = str(deal["id"])
                if deal["date"]:
                    site.days[datetime.date.fromisoformat(deal["date"])] = key, deal["id"]
    with suppress(*_DAMAGED):
        index = json.loads((folder / "data" / "index.json").read_bytes())
        listed = [*index["packs"], *(each["key"] for each in dict(index).get("collections", ()))]
        site.unlisted.update(site.ids.keys() - listed)
    return site


def describe_changes(folder: Path, selection: Selection) -> str:
    """Empty if every number and date stays. A withdrawal and its stand-in are no change."""
    site = read_site(folder)
    stand_ins = {deal for key, deal in site.days.values() if key == ANY}
    may_go = stand_ins | selection.withdrawn.keys()
    numbers = []
    for key in site.ids.keys() - site.unlisted:
        new = dict(selection.numbers(key).iter_rows()) if key in selection.sizes else {}
        for number, deal in site.ids[key].items():
            if new.get(number, deal if deal in may_go else None) != deal:
                numbers.append(number in new)
    dates = []
    for date, (_, deal) in site.days.items():
        day = selection.days.get(date)
        if not day or not (deal == day.planned.id or deal in stand_ins):
            dates.append(bool(day))
    return ", ".join(
        f"{counted(count, noun)} {fate}"
        for noun, moved in (("number", numbers), ("date", dates))
        for fate, count in (("given to another deal", sum(moved)), ("dropped", moved.count(False)))
        if count
    )
