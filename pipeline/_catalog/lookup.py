"""From a reference to the stored deal that it means."""

import datetime

from crescent_core.errors import InputError, quoted
from pipeline._grading.columns import Row
from pipeline._grading.levels import PACKS
from pipeline._input.references import Place, Reference, is_reference, pack_named, read_reference
from pipeline._messages import counted, printable
from pipeline._store.store import Store

from .collections import collection_deals, collections_of, find_collection
from .lineup import Lineup
from .numbering import Day, calendar_days, exported_number, numbered
from .stored_deals import StoredDeals
from .withdrawals import read_withdrawals


def find_deal(store: Store, reference: Reference, lineup: Lineup) -> Row:
    """The deal's columns. A number or a date means what players see under this lineup."""
    if reference.date:
        day = _on_date(store, reference.date, lineup)
        return _with_id(store, (day.shown or day.planned).id)
    if reference.place:
        return _at_place(store, reference.place, lineup)
    return _with_id(store, printable(reference.id or ""))


def find_deals(
    store: Store, references: list[Reference], lineup: Lineup
) -> dict[Reference, Row | InputError]:
    """Each one's deal, or why there is none. A list of ids takes one pass over the folder."""
    ids = [each.id for each in references if each.id]
    rows = StoredDeals(store).with_ids(ids).to_dicts() if len(ids) > 1 else []
    by_id = {row["id"]: row for row in rows}
    found: dict[Reference, Row | InputError] = {}
    for each in references:
        try:
            found[each] = by_id.get(each.id) or find_deal(store, each, lineup)
        except InputError as error:
            found[each] = error
    return found


def _with_id(store: Store, deal_id: str) -> Row:
    if row := store.find(deal_id):
        return row
    note = "" if store.has_every_shard else " Without its shards, only the packs are searched."
    if not is_reference(deal_id):
        note = " Give a whole id, a place such as hard:283, a date, or a link from the game."
    raise InputError(f"{store.data} holds no deal with the id {quoted(deal_id)}.{note}")


def _on_date(store: Store, date: datetime.date, lineup: Lineup) -> Day:
    if not lineup.calendar:
        raise InputError(
            f"{date} names a deal only in a calendar: give the export's --calendar, or put that "
            "under [export] in crescent.toml"
        )
    days = calendar_days(store, lineup)
    if date not in days:
        span = f"runs from {min(days)} to {max(days)}" if days else "has no days"
        raise InputError(f"there is no deal of {date}: the calendar {span}")
    return days[date]


def _at_place(store: Store, place: Place, lineup: Lineup) -> Row:
    pack = pack_named(place.name)
    if pack is None:
        return _in_collection(store, place)
    count = store.manifest.packs[pack].count
    _require_within(place, min(count, lineup.limit or count), f"the {pack} pack")
    position = place.number
    if lineup.sorts(pack):
        position = numbered(store, pack, lineup)["position"][place.number - 1]
    row = next(store.pack_rows(pack, range(position, position + 1)))
    return _with_id(store, row["id"]) if row["verdict"] == "unknown" else row


def _in_collection(store: Store, place: Place) -> Row:
    collection = find_collection(store, place.name)
    if collection is None:
        names = ", ".join([*PACKS, *(each.name for each in collections_of(store))])
        raise InputError(
            f"{store.data} has no pack or collection {quoted(place.name, 100)}. It has {names}."
        )
    _require_within(place, collection.count, "that collection")
    return collection_deals(store, collection).drop("step").row(place.number - 1, named=True)


def _require_within(place: Place, count: int, holder: str) -> None:
    if not 1 <= place.number <= count:
        raise InputError(
            f"there is no deal {place}: {holder} has {counted(count, 'deal')}, counted from 1"
        )


def find_withdrawable(store: Store, text: str, lineup: Lineup, undo: bool) -> Row:
    """A withdrawal outlasts its deal's row, as when the shards are deleted, and can be undone."""
    reference = read_reference(text)
    if reference.date and undo:  # By now the date means its stand-in.
        reference = Reference(_on_date(store, reference.date, lineup).planned.id)
    try:
        deal = find_deal(store, reference, lineup)
    except InputError:
        if reference.id not in read_withdrawals(store):
            raise
        deal = {"id": reference.id, "pack": None, "position": None}
    return deal | {"number": exported_number(store, deal, lineup)}
