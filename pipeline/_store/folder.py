"""A data folder as every command reads it: its state, and one frame of its deals.

Reading takes no lock and writes nothing. The files behind a `Folder` never change, so it stays
the same whatever is published meanwhile.
"""

import datetime
from collections import Counter
from copy import copy
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path

import polars as pl

from crescent_core.errors import InputError
from pipeline._grading.deals import COLUMNS
from pipeline._grading.levels import LEVELS, PACKS

from . import earlier
from .changes import Change, Collection, State, collection_key
from .guard import require_data_folder
from .layout import Layout
from .log import NO_DEALS, RATINGS, REPAIR, Log
from .sealed import DamagedFileError, footer_of, is_sound, read_json, scan_tables

PACK_COLUMNS = (*COLUMNS, "number", "date", "withdrawn")
RATING_COLUMNS = {"plays": int, "wins": int, "rating": float, "low": float, "high": float}
_INDEXED = "id", "pack", "position", "release", "level", "difficulty"


@dataclass(kw_only=True)
class Folder(State):
    """`stored` has the rows of the log's tables as they are. Most readers want `deals`."""

    data: Path
    stored: pl.LazyFrame
    ratings: pl.LazyFrame | None = None

    def after(self, change: Change, deals: pl.LazyFrame | None = None) -> "Folder":
        """The folder as this change would leave it."""
        folder = replace(
            self, **{part.name: copy(getattr(self, part.name)) for part in fields(State)}
        )
        folder.apply(change)
        if deals is not None:
            folder.stored = deals if change.edition else pl.concat([self.stored, deals])
        return folder

    @cached_property
    def deals(self) -> pl.LazyFrame:
        """Every deal once, with `PACK_COLUMNS` and `release`. Each pack is in its order."""
        dates = {deal: str(date) for date, deal in self.calendar.items() if deal}
        return self._once_each(self.stored).with_columns(
            number=self._number(),
            date=pl.col("id").replace_strict(dates, default=None, return_dtype=pl.String),
            withdrawn=pl.col("id").is_in(list(self.withdrawals)),
        )

    @cached_property
    def index(self) -> pl.DataFrame:
        """The few columns that say where each deal stands. They are read only once."""
        return self._once_each(self._stored_index.lazy()).collect()

    @cached_property
    def sizes(self) -> dict[str, int]:
        """The last position of each pack."""
        return {pack: sum(each.added.get(pack, 0) for each in self.releases) for pack in PACKS}

    @cached_property
    def withdrawn_counts(self) -> dict[str, int]:
        lost = Counter(self.with_ids(list(self.withdrawals), "pack")["pack"])
        return {pack: lost[pack] for pack in PACKS}

    @cached_property
    def calendar(self) -> dict[datetime.date, str | None]:
        """The deal that each day shows. None if that is withdrawn and has no stand-in."""
        return {date: self.on_show(deal) for date, deal in self.planned.items()}

    @cached_property
    def planned(self) -> dict[datetime.date, str]:
        first = self.lineup.calendar if self.lineup else None
        days = enumerate(self.days)
        return {first + datetime.timedelta(day): deal for day, deal in days} if first else {}

    @property
    def sources(self) -> dict[str, int]:
        """The last serial of each source."""
        return {release.source: release.deals for release in self.releases}

    @property
    def grader_version(self) -> int:
        """The newest scale on which it holds deals."""
        return max(release.grader_version for release in self.releases)

    @property
    def daily(self) -> Collection | None:
        """The collection that fills the calendar, once it exists."""
        return self.collection(self.lineup.daily) if self.lineup and self.lineup.daily else None

    @cached_property
    def further_places(self) -> dict[str, tuple[str, int]]:
        """For each deal of a level that the site has added, that level and its step there."""
        held = {level: self.collection(level) for level in self.grader.further}
        return {
            deal: (level, step)
            for level, collection in held.items()
            for step, deal in enumerate(collection.ids if collection else (), 1)
        }

    @property
    def group(self) -> pl.Expr:
        """What players take a deal for: its pack, a further level, or the level of its day."""
        levels = {deal: level for deal, (level, _) in self.further_places.items()}
        further = pl.col("id").replace_strict(levels, default=None, return_dtype=pl.String)
        is_for_a_day = pl.col("source").str.contains("^(daily|stand-in)-")
        return pl.coalesce("pack", further, pl.when(is_for_a_day).then("level"))

    def collection(self, name: str) -> Collection | None:
        return self.collections.get(collection_key(name))

    def on_show(self, deal: str) -> str | None:
        """The deal itself or, while it is withdrawn, its stand-in, who may have one in turn."""
        if deal not in self.withdrawals:
            return deal
        return self.on_show(self.stand_ins[deal]) if deal in self.stand_ins else None

    def with_stand_ins(self, deal: str) -> list[str]:
        """The deal, its stand-in, that one's stand-in and so on, whether withdrawn or not."""
        line = [deal]
        while line[-1] in self.stand_ins:
            line.append(self.stand_ins[line[-1]])
        return line

    def pack(self, pack: str) -> pl.LazyFrame:
        return self.deals.filter(pack=pack)

    def with_ids(self, ids: list[str], *columns: str) -> pl.DataFrame:
        """The deals of these ids that are stored, in that order. By default whole, and rated."""
        wanted = pl.DataFrame({"id": ids}, {"id": pl.String})
        deals = self.index.lazy() if columns and set(columns) <= set(_INDEXED) else self.deals
        found = deals.filter(pl.col("id").is_in(ids)).head(len(ids))
        found = found.select("id", *columns) if columns else self.with_ratings(found)
        return wanted.join(found.collect(engine="streaming"), on="id", maintain_order="left")

    def with_ratings(self, deals: pl.LazyFrame) -> pl.LazyFrame:
        """With `RATING_COLUMNS` if the folder keeps ratings. A rating holds on its own scale."""
        if self.ratings is None:
            return deals
        keys = "id", "grader_version"
        ratings = self.ratings.select(*keys, *RATING_COLUMNS)
        return deals.join(ratings, on=keys, how="left", maintain_order="left")

    @cached_property
    def _stored_index(self) -> pl.DataFrame:
        return self.stored.select(_INDEXED).collect(engine="streaming")

    @cached_property
    def _second_copies(self) -> pl.DataFrame:
        """A deal may be stored twice, as when an import is published later. That row counts."""
        deal, is_unplaced = pl.col("id"), pl.col("pack").is_null()
        copies = self._stored_index.filter(deal.is_in(deal.filter(is_unplaced).implode()))
        return copies.sort(is_unplaced, "release").filter(~deal.is_first_distinct(), is_unplaced)

    def _once_each(self, rows: pl.LazyFrame) -> pl.LazyFrame:
        if self._second_copies.is_empty():
            return rows
        copies = self._second_copies.lazy()
        return rows.join(copies, on=("id", "release"), how="anti", maintain_order="left")

    def _number(self) -> pl.Expr:
        """Each release is sorted by itself, so that a later one moves no number.

        Any is never sorted: that would put its lost deals last, and it promises a random deal.
        """
        position = pl.col("position")
        if self.lineup is None:
            return pl.lit(None, pl.Int64)
        if self.lineup.order == "position":
            return position
        past_limit = position > (self.lineup.limit or max(self.sizes.values()))
        numbers, starts = pl.Series(dtype=pl.Int64), {}
        for level in LEVELS:
            starts[level] = len(numbers) - 1
            deals = self.index.lazy().filter(pack=level).select("position", "release", "difficulty")
            in_order = deals.sort(past_limit, "release", "difficulty", "position").collect()
            numbers.extend(in_order["position"].arg_sort().cast(pl.Int64) + 1)
        place = pl.col("pack").replace_strict(starts, default=None) + position
        number = place.map_batches(numbers.gather, pl.Int64, is_elementwise=True)
        return number.fill_null(position)


def open_folder(data: Path) -> Folder:
    """A folder that has deals. One that is damaged or holds two histories is refused."""
    return open_log(data)[1]


def open_log(data: Path, *, may_be_empty: bool = False) -> tuple[Log, Folder]:
    require_data_folder(data)
    log = Log(Layout(data))
    folder = folder_of(log)
    if not (folder.releases or may_be_empty):
        raise InputError(
            f"{data} holds no packs yet. Make them with `crescent build`, or if a run was "
            "stopped, run that command again."
        )
    return log, folder


def folder_of(log: Log) -> Folder:
    layout = log.layout
    _refuse_newer_packs(log)
    if not log.entries:
        return _inherited(log)
    earlier.refuse_later_states(layout, log.entries[0].notes)
    folder = Folder(data=layout.root, stored=NO_DEALS)
    for entry in log.entries:
        folder.apply(entry.change, entry.notes.get("date"))
    is_first_edition = not any(entry.change.edition for entry in log.entries[1:])
    tables = log.deal_tables + (log.unpublished if is_first_edition else [])
    rated = [entry.table(RATINGS) for entry in log.entries if RATINGS in entry.tables]
    ratings = rated[-1:] if folder.rating_notes else []
    unchecked = [name for name in tables + ratings if name not in log.files_read]
    for damage in log.damage(unchecked):
        raise DamagedFileError(f"{damage}. {REPAIR}")
    log.files_read += unchecked
    folder.stored = log.scan(tables)
    folder.ratings = scan_tables([layout.log / ratings[0]]) if ratings else None
    return folder


def _inherited(log: Log) -> Folder:
    """The folder as its upgrade will leave it, or else an empty one."""
    folder = Folder(data=log.layout.root, stored=NO_DEALS)
    if found := earlier.read(log.layout):
        tables = [rows for rows in (found.deals, found.unpublished) if rows is not None]
        folder = folder.after(found.change, pl.concat(tables))
        folder.ratings = found.ratings
    return folder


def _refuse_newer_packs(log: Log) -> None:
    """They are all that is left of a change, so they must not be written over."""
    layout = log.layout
    claims = {layout.pack(pack): footer_of(layout.pack(pack)) for pack in PACKS}
    claims[layout.manifest] = read_json(layout.manifest) or {}
    for path, claim in claims.items():
        entry = layout.log / f"{claim.get('entry')}.json"
        if "entry" in claim and not entry.exists() and is_sound(path):
            raise DamagedFileError(
                f"{path} is newer than the log, which lacks {entry.name}. If a copy was cut "
                f"short, finish it; otherwise restore {layout.log} from a backup. To give that "
                f"change up, delete the packs and the manifest in {layout.packs}."
            )
