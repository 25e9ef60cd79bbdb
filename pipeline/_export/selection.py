"""The rows of an export. It chooses among a folder's deals, and changes no number or date.

A *list* is a pack or a collection, and goes by its *key*: the pack's name, or `Collection.key`.
A deal has a *place*, with a number, in each list that holds it.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl

from pipeline._catalog.collections import STAND_INS, described, require_collection
from pipeline._grading.deals import Row
from pipeline._grading.levels import PACKS
from pipeline._store.changes import Collection
from pipeline._store.folder import Folder

FORMAT_VERSION = 1
"""Of every exported file. Raise it only for a change that an older reader would misread."""

SCHEMA = Path(__file__).with_name("deals.schema.json").read_bytes()
"""Of the JSON export. It names the columns of every format, in their order."""

COLUMNS = json.loads(SCHEMA)["$defs"]["deal"]["properties"]
_ROWS_AT_ONCE = 50_000


class Contents(NamedTuple):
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
    """What goes out of a folder that has a lineup.

    `places` has every place in the folder, in the order of the export's rows. Beside its `key`,
    `number`, `id` and `date`, each says whether it is `listed`, which is to say among the numbers
    that players can choose from, and whether it `goes_out`. A listed place that does not go out
    is a gap. One that goes out and is not listed is there only for its day.
    """

    def __init__(self, folder: Folder, contents: Contents) -> None:
        self.folder, self.contents = folder, contents
        self.versions: Row = {
            "format_version": FORMAT_VERSION,
            "hint_version": folder.grader.hint_version,
            "hint_owner": folder.grader.hint_owner,
            "hint_fingerprint": folder.grader.hint_fingerprint,
            "grader_version": folder.grader_version,
        }
        collections = {each.key: each for each in _chosen_collections(folder, contents)}
        self.places = _places(folder, contents, list(collections))
        self.going_out = self.places.filter("goes_out")
        days = self.going_out.select("date", "id").drop_nulls().sort("date")
        self.calendar: dict[str, str] = dict(days.rows())
        self.packs = {pack: self._count(pack) for pack in contents.packs}
        """How many deals players can choose from in each."""
        self.collections = {
            key: described(each) | {"count": self._count(key)} for key, each in collections.items()
        }

    def parts(self) -> Iterator[pl.DataFrame]:
        """The rows, a few at a time, since all may not fit in memory. The first part is empty."""
        places = self.going_out.select("id", "number", "date", "collection")
        for part in (places.clear(), *places.iter_slices(_ROWS_AT_ONCE)):
            deals = self.folder.with_ids(part["id"].to_list()).with_columns(*part)
            if self.contents.no_solutions:
                deals = deals.with_columns(solution=pl.lit(None, pl.String))
            yield deals.select(name for name in COLUMNS if name in deals)  # It may lack ratings.

    def rows(self) -> Iterator[Row]:
        for part in self.parts():
            yield from part.iter_rows(named=True)

    def _count(self, key: str) -> int:
        return len(self.going_out.filter("listed", key=key))


def _chosen_collections(folder: Folder, contents: Contents) -> Iterator[Collection]:
    """A level that the site has added goes out with the four packs, unless it fills the days."""
    if len(contents.packs) == len(PACKS):
        levels = map(folder.collection, folder.grader.further)
        yield from (each for each in levels if each and each != folder.daily)
    for name in contents.collection or ():
        if name.strip().lower() == "all" and not folder.collection(name):
            yield from (each for each in folder.collections.values() if each != folder.daily)
        else:
            yield require_collection(folder, name)


def _places(folder: Folder, contents: Contents, collections: list[str]) -> pl.DataFrame:
    key, deal, number = pl.col("key"), pl.col("id"), pl.col("number")
    is_chosen = key.is_in(contents.packs + collections)
    if contents.limit:
        is_chosen &= pl.col("position") <= contents.limit
    places = _every_place(folder).with_columns(
        chosen=is_chosen, withdrawn=deal.is_in(list(folder.withdrawals))
    )

    # A day goes out with the pack's deal that was planned for it, and a daily collection's always.
    days = set(places.filter("chosen", key.is_in(PACKS), deal.is_in(folder.days))["id"])
    dates = {
        shown: str(date)
        for date, shown in folder.calendar.items()
        if shown and (folder.daily or folder.planned[date] in days)
    }
    date_of = deal.replace_strict(dates, default=None, return_dtype=pl.String)
    places = places.with_columns(date=pl.when(deal.is_first_distinct()).then(date_of))

    last_chosen = number.filter("chosen").max().over("key")
    places = places.with_columns(
        listed=number <= last_chosen.fill_null(0),
        goes_out=(pl.col("chosen") & ~pl.col("withdrawn")) | pl.col("date").is_not_null(),
    )
    others = sorted(set(places["key"].unique()) - {*contents.packs, *collections})
    return places.sort(key.cast(pl.Enum(contents.packs + others + collections)), number)


def _every_place(folder: Folder) -> pl.DataFrame:
    """The daily collection comes first, then packs and stand-ins: a first place bears the date."""
    stand_ins = STAND_INS.model_copy(update={"ids": list(folder.stand_ins.values())})
    packs = folder.deals.drop_nulls("pack").select("id", "position", "number", key="pack")
    lists = [packs.collect()]
    for each in (stand_ins, *folder.collections.values()):
        step = pl.int_range(1, pl.len() + 1)
        places = pl.DataFrame({"id": each.ids}, {"id": pl.String}).with_columns(
            position=step, number=step, key=pl.lit(each.key), collection=pl.lit(each.name)
        )
        lists.insert(0 if each == folder.daily else len(lists), places)
    return pl.concat(lists, how="diagonal")
