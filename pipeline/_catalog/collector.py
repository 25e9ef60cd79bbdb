"""Makes, extends and removes collections."""

import unicodedata
from dataclasses import dataclass
from typing import Literal

import polars as pl

from crescent_core.deals import deal_id
from crescent_core.errors import InputError, quoted
from pipeline._input import Deal
from pipeline._input.references import pack_named
from pipeline._messages import printable, tell
from pipeline._phrases import counted
from pipeline._store.publisher import Publisher
from pipeline._store.store import Store

from .collections import KIND, Collection, find_collection, held_rows, require_collection
from .stored_deals import StoredDeals

MAX_LABEL = 100
_REPEATS_TOLD = 10

Mode = Literal["new", "append", "replace"]


@dataclass(frozen=True)
class Labels:
    """A collection's name, and the titles that are to change."""

    name: str
    title_en: str | None = None
    title_ru: str | None = None

    def __post_init__(self) -> None:
        for field, called in (("name", "name"), ("title_en", "title"), ("title_ru", "title")):
            if (text := getattr(self, field)) is not None:
                object.__setattr__(self, field, _label(called, text))
        if pack_named(self.name):
            raise InputError(f"{quoted(self.name)} is the name of a pack: choose another")


def keep_collection(folder: Publisher, labels: Labels, deals: list[Deal], mode: Mode) -> Collection:
    store = folder.store()
    old = (require_collection if mode == "append" else find_collection)(store, labels.name)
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
    name = old.name if old else labels.name
    notes = next((kept.notes for kept in store.attachments(KIND) if kept.name == name), {})
    titles = {key: title for key in ("title_en", "title_ru") if (title := getattr(labels, key))}
    folder.attach(KIND, pl.concat(parts), name=name, notes={**notes, **titles})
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
