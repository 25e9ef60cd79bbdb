"""The deals that the operator has taken out. They stay in their packs, so no position moves."""

from collections.abc import Iterable
from typing import Final, NamedTuple

import polars as pl

from pipeline._grading.levels import PACKS
from pipeline._store.publisher import Publisher
from pipeline._store.store import Store

KIND: Final = "withdrawals"


class Withdrawal(NamedTuple):
    id: str
    reason: str | None
    date: str
    """The day on which it was withdrawn."""
    night: str | None = None
    """The date of its night, if it went with the whole night."""
    stand_in: str | None = None
    """The id of the deal that was given its day in any calendar."""


_SCHEMA = dict.fromkeys(Withdrawal._fields, pl.String)


def read_withdrawals(store: Store) -> dict[str, Withdrawal]:
    """By id, oldest first. A withdrawn deal need not be in a pack."""
    return {row[0]: Withdrawal(*row) for row in _table(store).iter_rows()}


def is_withdrawn(store: Store) -> pl.Expr:
    """A condition on any table of deals."""
    return pl.col("id").is_in(_table(store)["id"].implode())


def withdrawn_from_packs(store: Store) -> pl.DataFrame:
    """`id`, `pack` and `position` of each published deal that is withdrawn, in the packs' order."""
    places = store.scan_packs().select("id", "pack", "position")
    if _table(store).is_empty():
        return places.clear().collect()
    return places.filter(is_withdrawn(store)).collect(engine="streaming")


def count_withdrawn(store: Store) -> dict[str, int]:
    """How many deals each pack has lost."""
    counts = withdrawn_from_packs(store)["pack"].value_counts()
    return dict.fromkeys(PACKS, 0) | dict(counts.iter_rows())


def write_withdrawals(
    folder: Publisher, withdrawals: Iterable[Withdrawal], notes: dict[str, int]
) -> None:
    table = pl.DataFrame(list(withdrawals), _SCHEMA, orient="row")
    if table.is_empty():
        folder.detach(KIND)
    else:
        folder.attach(KIND, table, notes=dict(notes))


def _table(store: Store) -> pl.DataFrame:
    table = store.attached(KIND)
    return pl.DataFrame(schema=_SCHEMA) if table is None else table.select(*_SCHEMA)
