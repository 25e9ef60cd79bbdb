"""The data of the web game: written in small files, so that a phone fetches only what it plays,
and read back to tell what a site has published.
"""

import datetime
import hashlib
import json
import math
from collections import defaultdict
from contextlib import suppress
from itertools import count, groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from pipeline._grading.columns import Row
from pipeline._grading.levels import ANY
from pipeline._messages import counted

from .files import DEALS_FORMAT, compact_json
from .selection import FORMAT_VERSION, Selection

WEB_FORMAT = "crescent-web"
DATA_FILES = ("packs/*/*.json", "ids/*.json", "calendar/*.json", "index.json")
"""Each kind after those that it points to."""

_CHUNK_SIZE = 50
_IDS_A_FILE = 500


class _Folder:
    """Writes JSON files, and keeps a hash of them all by which browsers tell stale copies."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.digest = hashlib.sha256()

    def write(self, name: str, kind: str, content: dict[str, object]) -> None:
        data = compact_json({"format": kind, "format_version": FORMAT_VERSION, **content}).encode()
        self.digest.update(data)
        path = self._path / f"{name}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def write_web_data(selection: Selection, path: Path, results_url: str | None, game: str) -> None:
    folder = _Folder(path)
    total = sum(selection.counts.values())
    id_digits = next(digits for digits in count() if total <= _IDS_A_FILE * 16**digits)
    ids = {key: _write_chunks(folder, selection, key) for key in selection.keys}
    _write_ids(folder, ids, id_digits)
    gaps = {key: _gaps(ids[key], last) for key, last in selection.sizes.items()}
    days = selection.calendar
    for month, dates in groupby(days, key=lambda date: date.rpartition("-")[0]):
        month_days = {date: days[date] for date in dates}
        folder.write(f"calendar/{month}", "crescent-calendar", {"days": month_days})
    index = {
        "redeals": selection.redeals,
        "stamp": folder.digest.hexdigest()[:12],
        "chunk_size": _CHUNK_SIZE,
        "id_digits": id_digits,
        "packs": {pack: selection.counts[pack] for pack in selection.packs},
        "collections": [selection.described(key) | {"key": key} for key in selection.collections],
        "gaps": {key: runs for key, runs in gaps.items() if runs},
        "results_url": results_url,
        "game": game,
        "calendar": {"first": min(days), "last": max(days)} if days else None,
    }
    folder.write("index", WEB_FORMAT, {**selection.versions, **index})


def _write_chunks(folder: _Folder, selection: Selection, key: str) -> dict[int, str]:
    """Returns the ids by number. Withdrawn deals may leave a chunk short, or empty."""
    ids: dict[int, str] = {}

    def write(chunk: int, deals: list[Row]) -> None:
        folder.write(f"packs/{key}/{chunk}", DEALS_FORMAT, {**selection.versions, "deals": deals})
        ids.update((deal["number"], deal["id"]) for deal in deals)

    unwritten = set(range(math.ceil(selection.sizes.get(key, 0) / _CHUNK_SIZE)))
    rows = selection.rows_of(key)
    for chunk, deals in groupby(rows, key=lambda row: (row["number"] - 1) // _CHUNK_SIZE):
        write(chunk, list(deals))
        unwritten.discard(chunk)
    for chunk in sorted(unwritten):
        write(chunk, [])
    return ids


def _gaps(ids: dict[int, str], last: int) -> list[tuple[int, int]]:
    """The first and last number of each run of missing deals."""
    present = [0, *(number for number in ids if number <= last), last + 1]
    return [(before + 1, after - 1) for before, after in pairwise(present) if after > before + 1]


def _write_ids(folder: _Folder, ids: dict[str, dict[int, str]], digits: int) -> None:
    places: defaultdict[str, dict[str, tuple[str, int]]] = defaultdict(dict)
    for key, by_number in ids.items():
        for number, deal_id in by_number.items():
            places[deal_id[: 1 + digits]].setdefault(deal_id, (key, number))
    # Empty files too, so that looking up an unknown id is no failed request.
    for value in range(16**digits):
        prefix = f"d{value:0{digits}x}"[: 1 + digits]
        folder.write(f"ids/{prefix}", "crescent-ids", {"deals": places[prefix]})


# A damaged file shows players nothing, and must not stop the export that would mend it.
_DAMAGED = (OSError, ValueError, LookupError, TypeError, RecursionError)


class Site(NamedTuple):
    """By the key of a pack or a collection, its ids by number; and each day's key and id."""

    ids: dict[str, dict[int, str]]
    days: dict[datetime.date, tuple[str, str]]
    unlisted: set[str]
    """The keys whose deals players reach only by their days."""
    gaps: dict[str, list[range]]
    """The numbers that it skips, since their deals were withdrawn."""


def read_site(folder: Path) -> Site:
    site = Site(defaultdict(dict), {}, set(), {})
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
        for key, runs in dict(index["gaps"]).items():
            site.gaps[key] = [range(first, last + 1) for first, last in runs]
    return site


def returning_deals(site: Site, selection: Selection) -> list[str]:
    """Those that the site had lost to a withdrawal: a restored backup may not know of it."""
    ids = [
        day.planned.id
        for date, (key, deal) in site.days.items()
        if key == ANY and (day := selection.days.get(date)) and day.planned.id != deal
    ]
    for key in site.gaps.keys() & selection.sizes.keys():
        in_order = selection.numbers(key)["id"].to_list()
        ids += [deal for gap in site.gaps[key] for deal in in_order[gap.start - 1 : gap.stop - 1]]
    return sorted(set(ids) - selection.withdrawn.keys())


def describe_changes(site: Site, selection: Selection) -> str:
    """Empty if every number and date stays. A withdrawal and its stand-in are no change."""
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
