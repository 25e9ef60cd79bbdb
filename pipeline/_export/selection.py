"""The rows of an export.

Everything is decided release by release, and releases never change, so a later night only adds
rows at the end of a pack and days at the end of the calendar.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import asdict
from itertools import chain

import polars as pl

from crescent_core.errors import InputError
from pipeline._catalog import collections
from pipeline._catalog.lineup import Contents
from pipeline._catalog.numbering import calendar_days, numbered, release_spans
from pipeline._catalog.stored_deals import RATING_COLUMNS, rating_table, with_ratings
from pipeline._catalog.withdrawals import is_withdrawn, read_withdrawals
from pipeline._grading.calibration import grader_class
from pipeline._grading.columns import Row
from pipeline._grading.levels import PACKS
from pipeline._store.store import Store

FORMAT_VERSION = 1
"""Of every exported file. Raise it only for a change that an older reader would misread."""

_ADDED: dict[str, type] = {"number": int, "date": str, "collection": str}
_IN_ORDER = (
    *("id", "pack", "position", "number", "board", "redeals", "verdict", "level", "difficulty"),
    *("solution", "hint_won", "random_games", "random_wins", "name", "date", "collection"),
    *("solution_moves", "redeals_used", "puzzle", "crowd_games", "crowd_wins", "clear", "aim"),
)


class Selection:
    """The deals of a store that go out. `calendar` holds each day's id.

    A pack or a collection goes by its key: the pack's name, or `Collection.key`. `sizes` has the
    last number of each, and `counts` the deals that are left of it without the withdrawn ones.
    `strays` has the positions of deals that go out only because they have a day.
    """

    def __init__(self, store: Store, lineup: Contents) -> None:
        self._store, self._lineup = store, lineup
        self.withdrawn = read_withdrawals(store)
        self._ratings = rating_table(store)
        manifest = store.manifest
        self.redeals = manifest.redeals
        self.columns = export_columns(manifest.grader_version, rated=self._ratings is not None)
        self.versions: dict[str, object] = {
            "format_version": FORMAT_VERSION,
            "hint_version": manifest.hint_version,
            "hint_owner": manifest.hint_owner,
            "hint_fingerprint": manifest.hint_fingerprint,
            "grader_version": manifest.grader_version,
        }
        self.packs = [pack for pack in PACKS if pack in lineup.packs]
        self.collections = {each.key: each for each in _named(store, lineup.collection or ())}
        self.daily = collections.require_collection(store, lineup.daily) if lineup.daily else None
        self.sizes = {
            pack: sum(map(len, release_spans(store, pack, lineup))) for pack in self.packs
        }
        for key, collection in self.collections.items():
            self.sizes[key] = min(collection.count, lineup.limit or collection.count)
        self.counts = dict(self.sizes)
        for key in self.sizes if self.withdrawn else ():
            self.counts[key] -= len(self.numbers(key).filter(is_withdrawn(store)))
        self.days = calendar_days(store, lineup)
        if lineup.calendar and not self.days:
            level = lineup.week[lineup.calendar.weekday()] if lineup.week else None
            holder = "the collection of --daily" if self.daily else "the exported packs"
            raise InputError(
                f"a calendar needs {level or 'easy, medium or hard'} deals in {holder}"
            )
        shown = {str(date): day.shown for date, day in self.days.items() if day.shown}
        self.calendar = {date: deal.id for date, deal in shown.items()}
        self._dates = {(deal.key, deal.position): date for date, deal in shown.items()}
        self.strays: dict[str, list[int]] = {}
        for key, position in sorted(self._dates):
            if position > self.sizes.get(key, 0):
                self.strays.setdefault(key, []).append(position)

    @property
    def total(self) -> int:
        return sum(self.counts.values()) + sum(map(len, self.strays.values()))

    @property
    def keys(self) -> list[str]:
        """Of all that has rows, in the order of the rows."""
        return list(dict.fromkeys([*self.packs, *self.strays, *self.collections]))

    def numbers(self, key: str) -> pl.DataFrame:
        """Each `number` and its `id`, even if that is withdrawn."""
        if key in self.packs:
            return numbered(self._store, key, self._lineup).select("number", "id")
        ids = collections.held_rows(self._store, self.collections[key]).select("id")
        return ids.head(self.sizes[key]).with_row_index("number", offset=1)

    def described(self, key: str) -> dict[str, object]:
        """A collection as an export lists it."""
        return asdict(self.collections[key]) | {"count": self.counts[key]}

    def rows(self) -> Iterator[Row]:
        for key in self.keys:
            yield from self.rows_of(key)

    def rows_of(self, key: str) -> Iterator[Row]:
        rows = self._pack_rows(key) if key in PACKS else self._collection_rows(key)
        present = (row for row in rows if row["id"] not in self.withdrawn)
        for row in with_ratings(present, self._ratings):
            if self._lineup.no_solutions:
                row["solution"] = None
            yield {column: row[column] for column in self.columns}

    def _pack_rows(self, pack: str) -> Iterator[Row]:
        chosen = enumerate(self._in_order(pack) if pack in self.packs else (), 1)
        strays = (
            (position, next(self._store.pack_rows(pack, range(position, position + 1))))
            for position in self.strays.get(pack, ())
        )
        for number, row in chain(chosen, strays):
            date = self._dates.get((pack, row["position"]))
            yield row | {"number": number, "date": date, "collection": None}

    def _collection_rows(self, key: str) -> Iterator[Row]:
        collection = self.collections.get(key) or self.daily
        assert collection
        step = pl.col("step")
        goes_out = (step <= self.sizes.get(key, 0)) | step.is_in(self.strays.get(key, []))
        for row in (
            collections.collection_deals(self._store, collection)
            .filter(goes_out)
            .iter_rows(named=True)
        ):
            date = self._dates.get((key, row["step"]))
            yield row | {"number": row["step"], "date": date, "collection": collection.name}

    def _in_order(self, pack: str) -> Iterator[Row]:
        stored = iter(self._store.pack_rows(pack, range(1, self.sizes[pack] + 1)))
        if not self._lineup.sorts(pack):
            return stored
        numbers = numbered(self._store, pack, self._lineup).sort("position")["number"]
        return _by_number(zip(numbers, map(json.dumps, stored), strict=True))


def _named(store: Store, names: Iterable[str]) -> Iterator[collections.Collection]:
    for name in names:
        if collections.folded(name) == "all" and not collections.find_collection(store, name):
            yield from collections.collections_of(store)
        else:
            yield collections.require_collection(store, name)


def _by_number(rows: Iterable[tuple[int, str]]) -> Iterator[Row]:
    """Sorts in a temporary database, which spills to disk: a pack may not fit in memory."""
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE deals (number INTEGER PRIMARY KEY, row)")
        database.executemany("INSERT INTO deals VALUES (?, ?)", rows)
        for (row,) in database.execute("SELECT row FROM deals ORDER BY number"):
            yield json.loads(row)


def export_columns(grader_version: int, *, rated: bool) -> dict[str, type]:
    """Each column's type. A grader's folders export only the columns that it has."""
    types = grader_class(grader_version).columns | _ADDED
    chosen = {name: types[name] for name in _IN_ORDER if name in types}
    return chosen | RATING_COLUMNS if rated else chosen
