"""Withdraws deals and brings them back."""

import datetime
from collections.abc import Iterable

import polars as pl

from crescent_core.errors import InputError
from pipeline._export.stand_ins import basis, recorded_basis, stand_ins
from pipeline._store.folder import Folder
from pipeline._store.store import Store
from pipeline._store.withdrawals import Withdrawal, read_withdrawals, write_withdrawals


class Ledger:
    """The withdrawals of a held folder. Nothing is written before `save`."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self.store = folder.store()
        self.before = read_withdrawals(self.store)
        # Exports may have chosen stand-ins since the last change, and those must stand too.
        self.entries = _with_stand_ins(self.store, self.before, recorded_basis(self.store))

    def withdraw(self, ids: Iterable[str], reason: str | None, night: str | None = None) -> None:
        """A deal that was named by itself keeps its own reason, and outlasts its night's undo."""
        today = datetime.date.today().isoformat()
        for deal_id in ids:
            entry = self.entries.get(deal_id) or Withdrawal(deal_id, reason, today, night)
            if not night or entry.night:
                self.entries[deal_id] = entry._replace(reason=reason or entry.reason, night=night)

    def restore(self, ids: Iterable[str]) -> None:
        for deal_id in ids:
            self.entries.pop(deal_id, None)

    def restore_night(self, night: str) -> None:
        self.restore([entry.id for entry in self.entries.values() if entry.night == night])

    def save(self) -> None:
        chosen_from = basis(self.store)
        self.entries = _with_stand_ins(self.store, self.entries, chosen_from)
        if self.entries != self.before:
            write_withdrawals(self._folder, self.entries.values(), chosen_from)


def deals_of_night(store: Store, night: datetime.date) -> list[str]:
    """Those in no pack too, since a collection or a new edition may publish them."""
    dates = {release.date: source for source, release in store.manifest.sources.items()}
    if night not in dates:
        nearest = min(filter(None, dates), key=lambda date: abs(date - night), default=None)
        other = f"The nearest is {nearest}." if nearest else "It has no nights."
        raise InputError(f"{store.data} has published no night of {night}. {other}")
    deals = store.scan_deals().filter(pl.col("source") == dates[night]).select("id")
    return deals.collect(engine="streaming")["id"].to_list()


def _with_stand_ins(
    store: Store, entries: dict[str, Withdrawal], chosen_from: dict[str, int]
) -> dict[str, Withdrawal]:
    places = stand_ins(store, entries, chosen_from).items()
    chosen = {deal.id: stand_in.id for deal, stand_in in places if stand_in}
    return {key: entry._replace(stand_in=chosen.get(key)) for key, entry in entries.items()}
