"""One `withdraw`: which deals it means, and what became of them."""

import datetime
from collections.abc import Sequence
from typing import NamedTuple

from crescent_core.errors import InputError
from pipeline._catalog.lookup import find_deal
from pipeline._catalog.player_numbers import exported_number
from pipeline._grading.columns import Row
from pipeline._grading.levels import LEVELS
from pipeline._input.references import Order, read_reference
from pipeline._store.publisher import Publisher
from pipeline._store.withdrawals import withdrawn_from_packs

from .ledger import Ledger, deals_of_night


class Request(NamedTuple):
    """`order` and `limit` are those of the export whose numbers the references use."""

    references: Sequence[str]
    nights: Sequence[datetime.date]
    reason: str | None
    undo: bool
    order: Order
    limit: int | None


class Outcome(NamedTuple):
    deals: list[Row]
    nights: list[Row]
    changed: int
    without_stand_in: int


def carry_out(folder: Publisher, request: Request) -> Outcome:
    """All of the request, or none of it if one reference is wrong."""
    ledger = Ledger(folder)
    store = ledger.store
    found = (_deal(ledger, text, request) for text in request.references)
    deals = {deal["id"]: deal for deal in found}
    nights = {str(night): deals_of_night(store, night) for night in request.nights}
    if request.undo:
        ledger.restore(deals)
        for night in nights:
            ledger.restore_night(night)
    else:
        ledger.withdraw(deals, request.reason)
        for night, ids in nights.items():
            ledger.withdraw(ids, request.reason, night)
    ledger.save()
    places = withdrawn_from_packs(folder.store()).select("id", "pack").iter_rows()
    return Outcome(
        [_deal_row(ledger, deal, request) for deal in deals.values()],
        [_night_row(ledger, night, ids) for night, ids in nights.items()],
        len(ledger.before.keys() ^ ledger.entries.keys()),
        sum(pack in LEVELS and not ledger.entries[key].stand_in for key, pack in places),
    )


def _deal(ledger: Ledger, text: str, request: Request) -> Row:
    """A withdrawal outlasts its deal's row, as when the shards are deleted, and can be undone."""
    reference = read_reference(text)
    try:
        return find_deal(ledger.store, reference, request.order, request.limit)
    except InputError:
        if reference.id not in ledger.before:
            raise
        return {"id": reference.id, "pack": None, "position": None}


def _deal_row(ledger: Ledger, deal: Row, request: Request) -> Row:
    entry = ledger.entries.get(deal["id"])
    return {
        **{key: deal[key] for key in ("id", "pack", "position")},
        "number": exported_number(ledger.store, deal, request.order, request.limit),
        "withdrawn": entry is not None,
        "changed": (entry is not None) != (deal["id"] in ledger.before),
        "reason": entry.reason if entry else None,
        "stand_in": entry.stand_in if entry else None,
    }


def _night_row(ledger: Ledger, night: str, ids: list[str]) -> Row:
    source = f"night-{night}"
    return {
        "night": night,
        "deals": len(ids),
        "published": sum(each.published for each in ledger.store.manifest.releases_of(source)),
        "withdrawn": sum(key in ledger.entries for key in ids),
        "changed": sum((key in ledger.entries) != (key in ledger.before) for key in ids),
    }
