"""Collections: named lists of deals in a designer's own order."""

import unicodedata
from collections.abc import Iterable

import polars as pl

from crescent_core.deals import deal_id
from crescent_core.errors import InputError, quoted
from pipeline._grading.deals import Row
from pipeline._input import Deal
from pipeline._input.references import pack_named
from pipeline._messages import counted, printable, some, tell
from pipeline._store.changes import Change, Collection, collection_key
from pipeline._store.folder import PACK_COLUMNS, Folder
from pipeline._store.writer import Writer

MAX_LABEL = 100
STAND_INS = Collection(name="stand-ins")
"""An export gives the stand-ins as this collection, which the game does not list."""


def require_collection(folder: Folder, name: str) -> Collection:
    if collection := folder.collection(name):
        return collection
    names = ", ".join(quoted(each.name, MAX_LABEL) for each in folder.collections.values())
    others = f"It has {names}." if names else "`crescent collect` or `nightly --daily` makes one."
    raise InputError(f"{folder.data} has no collection {quoted(name, MAX_LABEL)}. {others}")


def described(collection: Collection) -> Row:
    """`count` includes withdrawn deals, which keep their numbers."""
    return {"name": collection.name, **collection.titles, "count": len(collection.ids)}


def collection_deals(folder: Folder, collection: Collection) -> pl.DataFrame:
    """Its deals in order. `step` counts from 1, and is their `number` once there is a lineup."""
    step = pl.int_range(1, pl.len() + 1)
    deals = folder.with_ids(collection.ids).select(*PACK_COLUMNS, step=step)
    return deals.with_columns(number=step) if folder.lineup else deals


def collection_name(text: str) -> str:
    name = _label("name", text)
    if pack_named(name) or collection_key(name) == STAND_INS.key:
        raise InputError(f"{quoted(name)} is the name of a pack or the stand-ins: choose another")
    return name


def is_among_names(name: str, names: Iterable[str | None]) -> bool:
    return collection_key(name) in map(collection_key, filter(None, names))


def keep_collection(
    writer: Writer,
    name: str,
    deals: list[Deal],
    *,
    append: bool,
    replace: bool,
    **titles: str | None,
) -> None:
    """A title that is None stays as it was."""
    folder, name = writer.folder, collection_name(name)
    old = require_collection(folder, name) if append else folder.collection(name)
    held = old.ids if old else []
    ids, removed = _new_ids(folder, deals, held if append else []), None
    if ids == held:
        ids = []
    elif old and replace:
        removed = old.name
    elif old and not append:
        raise InputError(
            f"the collection {quoted(old.name, MAX_LABEL)} already holds "
            f"{counted(len(held), 'deal')}: give --append to add to it, or --replace to start "
            "it again, which renumbers it for its players"
        )
    new_titles = {key: _label("title", text) for key, text in titles.items() if text is not None}
    new = (old or Collection(name=name)).model_copy(update={"ids": ids, **new_titles})
    change = Change(removed=removed, collections=[new])
    if folder.after(change).collections != folder.collections:
        writer.commit(f"a change to the collection {new.name}", change)


def remove_collection(writer: Writer, name: str) -> None:
    """A further level ends with its collection, or the next night would begin that again."""
    old, grader = require_collection(writer.folder, name), writer.folder.grader
    further = {
        each: band for each, band in grader.further.items() if collection_key(each) != old.key
    }
    without = grader.model_copy(update={"further": further})
    change = Change(removed=old.name, grader=None if without == grader else without)
    writer.commit(f"the removal of the collection {old.name}", change)
    tell(f"Removed the collection {quoted(old.name, MAX_LABEL)}.")


def require_no_calendar(folder: Folder, name: str, daily_in_settings: str | None) -> None:
    names, collection = [folder.last_lineup.daily], folder.collection(name)
    if folder.inherited:  # Its lineup is not known yet, so any that nights have filled may be it.
        names = [daily_in_settings, *(release.collection for release in folder.releases)]
    if collection and is_among_names(name, names):
        raise InputError(
            f"the collection {quoted(collection.name, MAX_LABEL)} holds the deals of the day, so "
            "it can only be added to. `crescent withdraw` takes a deal out, and `crescent export "
            "--renumber` with another --daily gives the calendar other deals."
        )


def _label(called: str, text: str) -> str:
    text = unicodedata.normalize("NFC", text).strip()
    if not 1 <= len(text) <= MAX_LABEL or printable(text) != text:
        raise InputError(
            f"a collection's {called} takes 1 to {MAX_LABEL} characters on one line, "
            f"without control characters, and not {quoted(text)}"
        )
    return text


def _new_ids(folder: Folder, deals: list[Deal], held: list[str]) -> list[str]:
    """A collection holds a deal once, and only one that the folder stores."""
    ids = [deal_id(deal.board) for deal in deals]
    stored, limit = set(folder.with_ids(ids, "pack")["id"]), folder.grader.redeals
    known, repeats = dict.fromkeys(held), []
    for own_id, deal in zip(ids, deals, strict=True):
        if own_id in known:
            repeats.append(f"{deal.place} ({own_id})")
        elif own_id not in stored:
            raise InputError(
                f"{deal.place}: {folder.data} does not hold this deal ({own_id}). "
                "`crescent import` grades and stores deals; then collect them."
            )
        elif own_id in folder.withdrawals:
            raise InputError(f"{deal.place}: {own_id} is withdrawn: leave it out, or undo that")
        elif deal.redeals not in (None, limit):
            raise InputError(
                f"{deal.place}: the deal has {counted(deal.redeal_limit, 'redeal')}, "
                f"and those of {folder.data} have {limit}"
            )
        known[own_id] = None
    if repeats:
        tell(f"Left out {counted(len(repeats), 'repeated deal')}: {some(repeats)}.")
    return list(known)[len(held) :]
