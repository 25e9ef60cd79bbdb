"""The rows of an export. It chooses among a folder's deals, and changes no number or date."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from pipeline._catalog.collections import STAND_INS, described, require_collection
from pipeline._grading.deals import COLUMNS, Row
from pipeline._grading.levels import PACKS
from pipeline._store.changes import Collection
from pipeline._store.folder import RATING_COLUMNS, Folder

FORMAT_VERSION = 1
"""Of every exported file. Raise it only for a change that an older reader would misread."""

_TYPES = COLUMNS | {"number": int, "date": str, "collection": str} | RATING_COLUMNS
_IN_ORDER = (
    *("id", "pack", "position", "number", "board", "redeals", "verdict", "level", "difficulty"),
    *("solution", "hint_won", "random_games", "random_wins", "name", "date", "collection"),
    *("solution_moves", "redeals_used", "puzzle", "crowd_games", "crowd_wins", "clear", "aim"),
    "grader_version",
)
_ROWS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Contents:
    """What an export was asked for. `limit` is the last position of each pack and collection."""

    pack: tuple[str, ...] | None = None
    collection: tuple[str, ...] | None = None
    limit: int | None = None
    no_solutions: bool = False

    @property
    def packs(self) -> list[str]:
        named = self.pack or (() if self.collection else PACKS)
        return [pack for pack in PACKS if pack in named]


class Selection:
    """The deals that go out of a folder that has a lineup.

    A pack or a collection goes by its key: the pack's name, or `Collection.key`. `places` has each
    deal's `key`, `number`, `id`, `date`, and whether it is `listed` or `withdrawn`. One that is
    not listed goes out only because it has a day. `sizes` has the last number of each list, and
    `counts` the deals that are left of it without the withdrawn ones.
    """

    def __init__(self, folder: Folder, contents: Contents) -> None:
        self.folder, self.contents = folder, contents
        self.packs, self.redeals = contents.packs, folder.grader.redeals
        self.collections = {each.key: each for each in self._named_collections()}
        ratings = () if folder.ratings is None else RATING_COLUMNS
        self.columns = {name: _TYPES[name] for name in (*_IN_ORDER, *ratings)}
        self.versions: dict[str, object] = {
            "format_version": FORMAT_VERSION,
            "hint_version": folder.grader.hint_version,
            "hint_owner": folder.grader.hint_owner,
            "hint_fingerprint": folder.grader.hint_fingerprint,
            "grader_version": folder.grader_version,
        }
        self.places = self._places()
        self.going_out = self.places.filter(~pl.col("withdrawn"))
        self.calendar: dict[str, str] = dict(
            self.going_out.select("date", "id").drop_nulls().sort("date").iter_rows()
        )
        lists = dict.fromkeys([*self.packs, *self.collections], 0)
        listed = self.places.filter("listed").group_by("key")
        self.sizes: dict[str, int] = lists | dict(listed.agg(pl.max("number")).iter_rows())
        self.counts: dict[str, int] = lists | dict(listed.agg((~pl.col("withdrawn")).sum()).rows())
        self.keys = list(
            dict.fromkeys(
                [*self.packs, *self.going_out.filter(listed=False)["key"], *self.collections]
            )
        )
        """Of all that has rows, in the order of the rows."""

    def described(self, key: str) -> Row:
        """A collection as an export lists it."""
        return described(self.collections[key]) | {"count": self.counts[key]}

    def rows(self) -> Iterator[Row]:
        for key in self.keys:
            yield from self.rows_of(key)

    def rows_of(self, key: str) -> Iterator[Row]:
        name = None if key in PACKS else self._every_collection[key].name
        places = self.going_out.filter(key=key).sort("number").select("id", "number", "date")
        for part in places.iter_slices(_ROWS_AT_ONCE):
            deals = self.folder.with_ids(part["id"].to_list()).with_columns(*part)
            rows = self.folder.with_ratings(deals.lazy()).with_columns(collection=pl.lit(name))
            if self.contents.no_solutions:
                rows = rows.with_columns(solution=None)
            yield from rows.select(list(self.columns)).collect().iter_rows(named=True)

    @cached_property
    def _every_collection(self) -> dict[str, Collection]:
        """The stand-ins that were dealt count as one. An earlier Crescent took them from Any."""
        stand_ins = self.folder.with_ids(list(self.folder.stand_ins.values()), "pack")
        ids = stand_ins.filter(pl.col("pack").is_null())["id"].to_list()
        return self.folder.collections | {STAND_INS.key: STAND_INS.model_copy(update={"ids": ids})}

    def _named_collections(self) -> Iterator[Collection]:
        """A level that the site has added goes out with the four packs."""
        folder = self.folder
        if len(self.packs) == len(PACKS):
            yield from filter(None, map(folder.collection, folder.grader.further))
        for name in self.contents.collection or ():
            if name.strip().lower() == "all" and not folder.collection(name):
                yield from (each for each in folder.collections.values() if each != folder.daily)
            else:
                yield require_collection(folder, name)

    def _places(self) -> pl.DataFrame:
        folder, step = self.folder, pl.int_range(1, pl.len() + 1)
        lists = [folder.deals.drop_nulls("pack").select("id", "position", "number", key="pack")]
        for key, collection in self._every_collection.items():
            ids = pl.LazyFrame({"id": collection.ids}, {"id": pl.String})
            lists.append(ids.with_columns(position=step, number=step, key=pl.lit(key)))
        is_within = pl.col("position") <= (self.contents.limit or pl.col("position"))
        places = (
            pl.concat(lists)
            .collect()
            .with_columns(
                listed=pl.col("key").is_in([*self.packs, *self.collections]) & is_within,
                withdrawn=pl.col("id").is_in(list(folder.withdrawals)),
            )
        )
        # A day goes out with the deal that was planned for it, and a daily collection's always.
        chosen = set(
            places.filter("listed", pl.col("key").is_in(PACKS), pl.col("id").is_in(folder.days))[
                "id"
            ]
        )
        dates, stand_ins = {}, []
        for date, planned in folder.planned.items():
            shown = folder.calendar[date]
            if shown and (folder.daily or planned in chosen):
                dates[shown] = str(date)
                stand_ins += [shown] * (shown != planned)
        # Of a deal's rows, the one in the list that it has its day from bears the date.
        in_pack = pl.col("key").is_in([*PACKS, STAND_INS.key])
        at_home = (pl.col("key") == folder.daily.key) if folder.daily else in_pack
        bears_date = pl.when(pl.col("id").is_in(stand_ins)).then(in_pack).otherwise(at_home)
        date_of = pl.col("id").replace_strict(dates, default=None, return_dtype=pl.String)
        places = places.with_columns(date=pl.when(bears_date).then(date_of))
        return places.filter(pl.col("listed") | pl.col("date").is_not_null())
