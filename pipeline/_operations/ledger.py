"""Withdraws deals and brings them back."""

import datetime
from collections.abc import Iterable

from crescent_core.deals import deal, deal_id
from crescent_core.errors import InputError
from pipeline._export.stand_ins import basis, recorded_basis, stand_ins
from pipeline._store.manifest import night_seed
from pipeline._store.publisher import Publisher
from pipeline._store.store import Store
from pipeline._store.withdrawals import Withdrawal, read_withdrawals, write_withdrawals


class Ledger:
    """The withdrawals of a held folder. Nothing is written before `save`."""

    def __init__(self, folder: Publisher) -> None:
        self._folder = folder
        self.store = folder.store()
        self.before = read_withdrawals(self.store)
        # Exports may have chosen stand-ins since the last change, and those must stand too.
        self.entries = _with_stand_ins(self.store, self.before, recorded_basis(self.store))

    def withdraw(self, ids: Iterable[str], reason: str | None, night: str | None = None) -> None:
        """A deal that was named by itself keeps its own reason, and outlasts its night's undo."""
        today = datetime.date.today().isoformat()
        for key in ids:
            entry = self.entries.get(key) or Withdrawal(key, reason, today, night)
            if not night or entry.night:
                self.entries[key] = entry._replace(reason=reason or entry.reason, night=night)

    def restore(self, ids: Iterable[str]) -> None:
        for key in ids:
            self.entries.pop(key, None)

    def restore_night(self, night: str) -> None:
        self.restore([entry.id for entry in self.entries.values() if entry.night == night])

    def save(self) -> None:
        chosen_from = basis(self.store)
        self.entries = _with_stand_ins(self.store, self.entries, chosen_from)
        if self.entries != self.before:
            write_withdrawals(self._folder, self.entries.values(), chosen_from)


def deals_of_night(store: Store, night: datetime.date) -> list[str]:
    """Dealt again, so that those are among them which only a collection or a repair may have."""
    nights = {each.date: each for each in store.manifest.releases if each.date}
    if night not in nights:
        nearest = min(nights, key=lambda date: abs(date - night), default=None)
        other = f"The nearest is {nearest}." if nearest else "It has no nights."
        raise InputError(f"{store.data} has published no night of {night}. {other}")
    seed = night_seed(night)
    return [deal_id(deal(seed, number)) for number in range(1, nights[night].deals + 1)]


def _with_stand_ins(
    store: Store, entries: dict[str, Withdrawal], chosen_from: dict[str, int]
) -> dict[str, Withdrawal]:
    places = stand_ins(store, entries, chosen_from).items()
    chosen = {place.id: stand_in.id for place, stand_in in places if stand_in}
    return {key: entry._replace(stand_in=chosen.get(key)) for key, entry in entries.items()}
