"""Reads a folder's collections: named lists of deals in a designer's own order."""

import hashlib
import unicodedata
from dataclasses import dataclass
from typing import Final

import polars as pl

from crescent_core.errors import InputError, quoted
from pipeline._store.store import Store

KIND: Final = "collection"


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
    others = f"It has {names}." if names else "`crescent collect` makes one."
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


def steps_of(store: Store, deal_id: str) -> dict[str, int]:
    """The deal's step in each collection that holds it, by the collection's name."""
    found = {c.name: held_rows(store, c)["id"].index_of(deal_id) for c in collections_of(store)}
    return {name: index + 1 for name, index in found.items() if index is not None}
