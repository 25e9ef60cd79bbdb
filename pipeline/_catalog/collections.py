"""Collections: named lists of deals in a designer's own order."""

import hashlib
import unicodedata
from dataclasses import dataclass
from typing import Final, Literal

import polars as pl

from crescent_core.deals import deal_id
from crescent_core.errors import InputError, quoted
from pipeline._input import Deal
from pipeline._input.references import pack_named
from pipeline._messages import counted, printable, tell
from pipeline._store.manifest import Manifest
from pipeline._store.publisher import Publisher
from pipeline._store.store import Store

from .stored_deals import StoredDeals

KIND: Final = "collection"

MAX_LABEL = 100
_REPEATS_TOLD = 10

Mode = Literal["new", "append", "replace"]


@dataclass(frozen=True)
class Collection:
    """`count` includes withdrawn deals, which keep their steps."""

    name: str
    title_en: str
    title_ru: str
    count: int

    @property
    def key(self) -> str:
        """Stands for the name wherever a path is needed."""
        return "c" + hashlib.sha256(folded(self.name).encode()).hexdigest()[:12]


def folded(name: str) -> str:
    """Names that look the same, but for case, are one name."""
    return unicodedata.normalize("NFC", name.strip().casefold())


def collections_of(store: Store) -> list[Collection]:
    """In the order of their making. A missing title is the other one, or else the name."""
    collections = []
    for kept in store.attachments(KIND):
        english, russian = kept.notes.get("title_en"), kept.notes.get("title_ru")
        english, russian = english or russian or kept.name, russian or english or kept.name
        collections.append(Collection(kept.name, str(english), str(russian), kept.count))
    return collections


def find_collection(store: Store, name: str) -> Collection | None:
    return next((each for each in collections_of(store) if folded(each.name) == folded(name)), None)


def require_collection(store: Store, name: str) -> Collection:
    if collection := find_collection(store, name):
        return collection
    names = ", ".join(quoted(each.name, 100) for each in collections_of(store))
    others = f"It has {names}." if names else "`crescent collect` or `nightly --daily` makes one."
    raise InputError(f"{store.data} has no collection {quoted(name, 100)}. {others}")


def held_rows(store: Store, collection: Collection) -> pl.DataFrame:
    """The stored columns of its deals, in order."""
    rows = store.attached(KIND, collection.name)
    assert rows is not None
    return rows


def collection_deals(store: Store, collection: Collection) -> pl.DataFrame:
    """Its deals in order, with their `step` from 1, and `pack` and `position` where published."""
    rows = held_rows(store, collection)
    published = store.scan_packs().select("id", "pack", "position")
    places = published.filter(pl.col("id").is_in(rows["id"].implode())).collect(engine="streaming")
    return rows.join(places, on="id", how="left", maintain_order="left").select(
        *store.scan_packs().collect_schema(), step=pl.int_range(1, pl.len() + 1)
    )


def collection_name(text: str) -> str:
    if pack_named(name := _label("name", text)):
        raise InputError(f"{quoted(name)} is the name of a pack: choose another")
    return name


def keep_collection(
    folder: Publisher, name: str, deals: list[Deal], mode: Mode, **titles: str | None
) -> Collection:
    """A title that is None stays as it was."""
    store, name = folder.store(), collection_name(name)
    new = {key: _label("title", title) for key, title in titles.items() if title is not None}
    old = (require_collection if mode == "append" else find_collection)(store, name)
    held = held_rows(store, old) if old else None
    kept_ids = held["id"].to_list() if held is not None and mode == "append" else []
    added = _first_of_each(deals, kept_ids)
    if old and held is not None and mode == "new" and held["id"].to_list() != list(added):
        raise InputError(
            f"the collection {quoted(old.name, MAX_LABEL)} already holds "
            f"{counted(old.count, 'deal')}: give --append to add to it, or --replace to start "
            "it again, which renumbers it for its players"
        )
    parts = [held] if held is not None and mode == "append" else []
    parts.append(_stored_rows(store, added))
    name = old.name if old else name
    notes = next((kept.notes for kept in store.attachments(KIND) if kept.name == name), {})
    folder.attach(KIND, pl.concat(parts), name=name, notes={**notes, **new})
    return require_collection(folder.store(), name)


def remove_collection(folder: Publisher, name: str) -> Collection:
    collection = require_collection(folder.store(), name)
    folder.detach(KIND, name=collection.name)
    return collection


def _label(called: str, text: str) -> str:
    text = unicodedata.normalize("NFC", text).strip()
    if not 1 <= len(text) <= MAX_LABEL or printable(text) != text:
        raise InputError(
            f"a collection's {called} takes 1 to {MAX_LABEL} characters on one line, "
            f"without control characters, and not {quoted(text)}"
        )
    return text


def _first_of_each(deals: list[Deal], kept_ids: list[str]) -> dict[str, Deal]:
    steps = {kept: step for step, kept in enumerate(kept_ids, 1)}
    added: dict[str, Deal] = {}
    repeats = []
    for deal in deals:
        if (own_id := deal_id(deal.board)) in steps:
            repeats.append(f"{deal.place}: left out, since {own_id} is step {steps[own_id]:,}.")
        else:
            steps[own_id], added[own_id] = len(steps) + 1, deal
    for repeat in repeats[:_REPEATS_TOLD]:
        tell(repeat)
    if len(repeats) > _REPEATS_TOLD:
        tell(f"{counted(len(repeats), 'repeated deal')} left out in all.")
    return added


def _stored_rows(store: Store, deals: dict[str, Deal]) -> pl.DataFrame:
    rows = StoredDeals(store).with_ids(list(deals))
    withdrawn = dict(rows.select("id", "withdrawn").iter_rows())
    for own_id, deal in deals.items():
        if own_id not in withdrawn:
            raise InputError(
                f"{deal.place}: {store.data} does not hold this deal ({own_id}). "
                "`crescent import` grades and stores deals; then collect them."
            )
        if withdrawn[own_id]:
            raise InputError(f"{deal.place}: {own_id} is withdrawn: leave it out, or undo that")
        if deal.redeals not in (None, store.manifest.redeals):
            raise InputError(
                f"{deal.place}: the deal has {counted(deal.redeal_limit, 'redeal')}, "
                f"and those of {store.data} have {store.manifest.redeals}"
            )
    return rows.select(store.columns)


def stored_name(manifest: Manifest | None, name: str) -> str:
    """As the folder spells it, if it has that collection."""
    names = (each.name for each in manifest.attachments if each.kind == KIND) if manifest else ()
    return next((own for own in names if folded(own) == folded(name)), name)
