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

from pipeline._catalog.calendar import plan_days
from pipeline._catalog.collections import collection_deals, held_rows, require_collection
from pipeline._catalog.lineup import Lineup
from pipeline._catalog.numbering import numbered, release_spans
from pipeline._catalog.stored_deals import RATING_COLUMNS, rating_table, with_ratings
from pipeline._catalog.withdrawals import is_withdrawn, read_withdrawals
from pipeline._grading.calibration import grader_class
from pipeline._grading.columns import Row
from pipeline._grading.levels import ANY, PACKS
from pipeline._store.store import Store

FORMAT_VERSION = 1
"""Of every exported file. Raise it only for a change that an older reader would misread."""

_ADDED: dict[str, type] = {"number": int, "date": str, "collection": str}
_IN_ORDER = (
    *("id", "pack", "position", "number", "board", "redeals", "verdict", "level", "difficulty"),
    *("solution", "hint_won", "random_games", "random_wins", "name", "date", "collection"),
    *("solution_moves", "redeals_used", "puzzle", "crowd_games", "crowd_wins", "clear"),
)


class Selection:
    """The chosen deals of a store. `calendar` holds each day's id once `rows` has been read.

    A pack or a collection goes by its key: the pack's name, or `Collection.key`. `sizes` has the
    last number of each, and `counts` the deals that are left of it without the withdrawn ones.
    """

    def __init__(self, store: Store, lineup: Lineup, solutions: bool = True) -> None:
        self._store, self._lineup, self._solutions = store, lineup, solutions
        self._withdrawn = read_withdrawals(store)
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
        chosen = (require_collection(store, name) for name in lineup.collections)
        self.collections = {collection.key: collection for collection in chosen}
        self.sizes = {
            pack: sum(map(len, release_spans(store, pack, lineup))) for pack in self.packs
        }
        for key, collection in self.collections.items():
            self.sizes[key] = min(collection.count, lineup.limit or collection.count)
        self.counts = {key: size - self._count_withdrawn(key) for key, size in self.sizes.items()}
        days = plan_days(store, lineup)
        self._dates = {deal: day.isoformat() for day, deal in days.items() if deal}
        self.empty_days = [day for day, deal in days.items() if not deal]
        self.calendar = dict.fromkeys(self._dates.values(), "")
        # The calendar needs its stand-ins even where their part of the pack was not asked for.
        self.strays = sorted(
            position for pack, position in self._dates if position > self.sizes.get(pack, 0)
        )

    @property
    def total(self) -> int:
        return sum(self.counts.values()) + len(self.strays)

    @property
    def keys(self) -> list[str]:
        """Of all that has rows, in the order of the rows."""
        stand_ins = [ANY] if self.strays else []
        return list(dict.fromkeys([*self.packs, *stand_ins, *self.collections]))

    def described(self, key: str) -> dict[str, object]:
        """A collection as an export lists it."""
        return asdict(self.collections[key]) | {"count": self.counts[key]}

    def rows(self) -> Iterator[Row]:
        for key in self.keys:
            yield from self.rows_of(key)

    def rows_of(self, key: str) -> Iterator[Row]:
        rows = self._collection_rows(key) if key in self.collections else self._pack_rows(key)
        present = (row for row in rows if row["id"] not in self._withdrawn)
        for row in with_ratings(present, self._ratings):
            if row["date"]:
                self.calendar[row["date"]] = row["id"]
            if not self._solutions:
                row["solution"] = None
            yield {column: row[column] for column in self.columns}

    def _pack_rows(self, pack: str) -> Iterator[Row]:
        chosen = enumerate(self._in_order(pack) if pack in self.packs else (), 1)
        strays = (
            (position, next(self._store.pack_rows(pack, range(position, position + 1))))
            for position in (self.strays if pack == ANY else ())
        )
        for number, row in chain(chosen, strays):
            date = self._dates.get((pack, row["position"]))
            yield row | {"number": number, "date": date, "collection": None}

    def _collection_rows(self, key: str) -> Iterator[Row]:
        collection = self.collections[key]
        deals = collection_deals(self._store, collection).head(self.sizes[key])
        for row in deals.iter_rows(named=True):
            yield row | {"number": row["step"], "date": None, "collection": collection.name}

    def _count_withdrawn(self, key: str) -> int:
        if not self._withdrawn:
            return 0
        if key in self.collections:
            deals = held_rows(self._store, self.collections[key]).lazy()
        else:
            deals = self._store.scan_pack(key)
        return len(
            deals.select("id").head(self.sizes[key]).filter(is_withdrawn(self._store)).collect()
        )

    def _in_order(self, pack: str) -> Iterator[Row]:
        stored = iter(self._store.pack_rows(pack, range(1, self.sizes[pack] + 1)))
        if not self._lineup.sorts(pack):
            return stored
        numbers = numbered(self._store, pack, self._lineup).sort("position")["number"]
        return _by_number(zip(numbers, map(json.dumps, stored), strict=True))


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
