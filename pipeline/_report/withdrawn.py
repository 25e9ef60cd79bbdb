"""What the operator has taken out."""

from pipeline._store.store import Store
from pipeline._store.withdrawals import count_withdrawn, read_withdrawals, withdrawn_from_packs

from .schema import WithdrawalEntry, Withdrawals

_MOST_ENTRIES = 1000


def withdrawal_figures(store: Store) -> Withdrawals:
    """The latest first. The deals of a whole night are one entry."""
    withdrawals = read_withdrawals(store)
    places = withdrawn_from_packs(store).rows_by_key("id", unique=True)
    entries: dict[object, WithdrawalEntry] = {}
    for each in reversed(withdrawals.values()):
        pack, position = (None, None) if each.night else places.get(each.id, (None, None))
        entry = entries.setdefault(
            (each.night or each.id, each.date, each.reason),
            {
                "id": None if each.night else each.id,
                "pack": pack,
                "position": position,
                "night": each.night,
                "deals": 0,
                "date": each.date,
                "reason": each.reason,
            },
        )
        entry["deals"] += 1
    return {
        "deals": len(withdrawals),
        "packs": count_withdrawn(store),
        "entries": len(entries),
        "latest": list(entries.values())[:_MOST_ENTRIES],
    }
