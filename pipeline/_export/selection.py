"""The rows of an export.

Everything is decided release by release, and releases never change, so a later night only adds
rows at the end of a pack and days at the end of the calendar.
"""

import datetime
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice, zip_longest

from crescent_core.errors import InputError
from pipeline._grading.columns import Row
from pipeline._grading.levels import LEVELS, PACKS
from pipeline._store.store import Store

from .choices import FORMAT_VERSION, Choice
from .export_columns import export_columns

# A century: enough for any site, where a million deals would fill 2,700 years.
_MAX_DAYS = 36_525


class Selection:
    """The chosen deals of a store. `calendar` holds each day's id once `rows` has been read."""

    def __init__(self, store: Store, choice: Choice) -> None:
        self._store, self._choice = store, choice
        self.redeals = store.manifest.redeals
        self.columns = export_columns(store.manifest.grader_version)
        self.versions = {
            "format_version": FORMAT_VERSION,
            "hint_version": store.manifest.hint_version,
            "grader_version": store.manifest.grader_version,
        }
        self.counts = {
            pack: sum(map(len, self._releases(pack))) for pack in PACKS if pack in choice.packs
        }
        self._dates = self._plan_days(choice.calendar) if choice.calendar else {}
        self.calendar = dict.fromkeys(self._dates.values(), "")

    def rows(self) -> Iterator[Row]:
        for pack in self.counts:
            yield from self.pack_rows(pack)

    def pack_rows(self, pack: str) -> Iterator[Row]:
        for number, stored in enumerate(self._in_order(pack), 1):
            date = self._dates.get((pack, stored["position"]))
            if date:
                self.calendar[date] = stored["id"]
            solution = stored["solution"] if self._choice.solutions else None
            row = stored | {"number": number, "date": date, "solution": solution}
            yield {column: row[column] for column in self.columns}

    def _releases(self, pack: str) -> list[range]:
        """The chosen positions, a range for each release.

        The limit comes before any sorting: the easiest part of a pack would not keep its promise.
        """
        end = (self._choice.limit or self._store.manifest.packs[pack].count) + 1
        spans = (release.packs[pack].positions for release in self._store.manifest.releases)
        return [range(span.start, min(span.stop, end)) for span in spans]

    def _in_order(self, pack: str) -> Iterator[Row]:
        stored = iter(self._store.pack_rows(pack, range(1, self.counts[pack] + 1)))
        # Sorting `any` would put its lost deals last, and it promises a random deal.
        if self._choice.order == "position" or pack not in LEVELS:
            yield from stored
            return
        for positions in self._releases(pack):
            yield from _by_difficulty(islice(stored, len(positions)))

    def _plan_days(self, first: datetime.date) -> dict[tuple[str, int], str]:
        """The date of each pack and position. `any` has none: a deal of the day can be won."""
        levels: list[str] = [pack for pack in self.counts if pack in LEVELS]
        days = min(_MAX_DAYS, (datetime.date.max - first).days + 1)
        dates = {
            place: (first + datetime.timedelta(days=day)).isoformat()
            for day, place in zip(range(days), self._levels_in_turn(levels), strict=False)
        }
        if not dates:
            raise InputError("a calendar needs deals from the easy, medium or hard pack")
        return dates

    def _levels_in_turn(self, levels: list[str]) -> Iterator[tuple[str, int]]:
        for release in zip(*map(self._releases, levels), strict=True):
            for turn in zip_longest(*release):
                yield from (place for place in zip(levels, turn, strict=True) if place[1])


def _by_difficulty(rows: Iterable[Row]) -> Iterator[Row]:
    """Sorts in a temporary database, which spills to disk: one release may not fit in memory."""
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE deals (difficulty, position, row)")
        database.executemany(
            "INSERT INTO deals VALUES (?, ?, ?)",
            ((row["difficulty"], row["position"], json.dumps(row)) for row in rows),
        )
        for (row,) in database.execute("SELECT row FROM deals ORDER BY difficulty, position"):
            yield json.loads(row)
