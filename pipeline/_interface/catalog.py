"""Reading a data folder's deals, and keeping collections and ratings of them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from crescent_core.errors import InputError, quoted, shown
from pipeline._catalog.resolver import Resolver
from pipeline._errors import reading_errors
from pipeline._grading.deals import Row
from pipeline._grading.levels import PACKS
from pipeline._messages import counted, tell

from . import kinds
from .kinds import AnyPath, Flag, Folder, Names, Text
from .settings import Config, command, site_settings
from .sources import Source

if TYPE_CHECKING:
    import polars as pl

Deals = AnyPath | Iterable[AnyPath] | None
"""Each is an id, a number such as hard:3, a date, a link, or a file that lists deals."""


def read_pack(pack: str, data: AnyPath = "data") -> Iterator[Row]:
    """The rows of a pack by position, or of a collection by step, once checksums are checked."""
    from pipeline._catalog.collections import collection_deals
    from pipeline._store.folder import PACK_COLUMNS, open_folder

    with reading_errors():
        folder = open_folder(existing_folder(data))
        if kinds.label("pack", pack) in PACKS:
            # Lazily, or Polars would still be at work when a program ends without reading a row.
            parts = folder.pack(pack).select(PACK_COLUMNS).collect_batches(lazy=True)
            return (row for part in parts for row in part.iter_rows(named=True))
        if collection := folder.collection(pack):
            return collection_deals(folder, collection).iter_rows(named=True)
    names = ", ".join([*PACKS, *(each.name for each in folder.collections.values())])
    raise InputError(f"{shown(pack)} is not a pack or a collection: choose from {names}")


def scan(data: AnyPath = "data") -> "pl.LazyFrame":
    """Every stored deal, withdrawn ones too, once each and with the columns of `crescent find`."""
    from pipeline._catalog.search import searched_deals
    from pipeline._store.folder import open_folder

    with reading_errors():
        return searched_deals(open_folder(existing_folder(data)))


@command
def collect(
    name: str | None = None,
    deals: Deals = None,
    *,
    data: Folder = "data",
    title: Text = None,
    title_ru: Text = None,
    append: Flag = False,
    replace: Flag = False,
    remove: Flag = False,
    top_first: Flag = False,
    dealing_order: Flag = False,
    config: Config = None,
    verbose: bool = False,
) -> list[Row]:
    """Keep stored deals as a named, ordered collection, as `crescent collect` does.

    It returns the collection's deals, or without a name a row for each collection.
    """
    from pipeline._catalog import collections
    from pipeline._store.folder import open_folder
    from pipeline._store.writer import holding

    data, files = Path(data), deal_texts(deals)
    changes = bool(files) or title is not None or title_ru is not None
    if append + replace + remove > 1 or (remove and changes):
        raise InputError("do one thing at a time: remove, append or replace")
    if (deals is not None or append or replace) and not files:
        raise InputError("give the collection's NAME, then a FILE or at least one deal")
    if name is None:
        if changes or remove:
            raise InputError("give the collection's NAME")
        return list(map(collections.described, open_folder(data).collections.values()))
    name = kinds.label("NAME", name)
    if remove or changes:
        site = site_settings(config)
        resolver = Resolver(data, is_sorted=site.get("order") == "difficulty")
        added = Source(top_first, dealing_order, resolve=resolver).load_all(files)
        with holding(data) as writer:
            if remove or replace:
                collections.require_no_calendar(writer.folder, name, site.get("daily"))
            if remove:
                collections.remove_collection(writer, name)
                return []
            adds = append or not files
            collections.keep_collection(
                writer, name, added, append=adds, replace=replace, title_en=title, title_ru=title_ru
            )
    folder = open_folder(data)
    kept = collections.require_collection(folder, name)
    if changes:
        tell(f"The collection {quoted(kept.name, 100)} holds {counted(len(kept.ids), 'deal')}.")
    return collections.collection_deals(folder, kept).to_dicts()


@command
def rate(
    log: "AnyPath | pl.DataFrame | pl.LazyFrame | None" = None,
    *,
    data: Folder = "data",
    keep: Flag = False,
    forget: Flag = False,
    column: Names = None,
    skip_bad: Flag = False,
    config: Config = None,
    verbose: bool = False,
) -> "pl.DataFrame":
    """Rate deals by the games that people played on them, the most surprising first."""
    import polars as pl

    from pipeline._catalog import rating

    data = Path(data)
    if (log is None) != (forget and not keep):
        raise InputError("give either a LOG or --forget, or else both together with --keep")
    if log is None:
        rating.forget_ratings(data)
        return pl.DataFrame()
    if not isinstance(log, pl.DataFrame | pl.LazyFrame):
        log = kinds.text("LOG", str(log) if isinstance(log, os.PathLike) else log)
    table, summary = rating.ratings_from(log, data, list(column or ()), skip_bad)
    if keep:
        rating.keep_ratings(data, table, summary, forget)
    else:
        tell("Nothing is stored without --keep.")
    return table


def deal_texts(deals: object) -> list[str]:
    named = [] if deals is None else kinds.several(deals)
    return [kinds.text("deals", str(each) if isinstance(each, Path) else each) for each in named]


def existing_folder(data: AnyPath) -> Path:
    # Unlike Path.is_dir, this raises nothing for a name that is too long or cannot be reached.
    if not isinstance(data, str | os.PathLike) or not os.path.isdir(data):  # noqa: PTH112
        raise InputError(f"data must name a folder, and {shown(data)} does not")
    return Path(os.fsdecode(data))
