"""Which deal of the Any pack takes the day of a withdrawn deal.

`withdraw` records its choices, so that they stand. Deals that it could not serve, or that a new
edition has changed, are served here in a way that later releases cannot alter.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

import polars as pl

from pipeline._grading.levels import ANY, LEVELS
from pipeline._store.store import Store
from pipeline._store.withdrawals import KIND, Withdrawal


class PackedDeal(NamedTuple):
    id: str
    pack: str
    position: int
    level: str


def basis(store: Store) -> dict[str, int]:
    """The packs from which stand-ins are chosen now. It is recorded with the choices."""
    return {"edition": store.manifest.edition, "any": store.manifest.packs[ANY].count}


def recorded_basis(store: Store) -> dict[str, int]:
    notes = next((each.notes for each in store.attachments(KIND)), {})
    return basis(store) | {key: value for key, value in notes.items() if isinstance(value, int)}


def stand_ins(
    store: Store, withdrawals: Mapping[str, Withdrawal], chosen_from: Mapping[str, int]
) -> dict[PackedDeal, PackedDeal | None]:
    """A stand-in for each withdrawn deal of a level's pack, or None if none is left."""
    if not withdrawals:
        return {}
    withdrawn = pl.col("id").is_in(list(withdrawals))
    in_levels = pl.concat(store.scan_pack(level) for level in LEVELS).filter(withdrawn)
    # A low position has an early day, whose need is the most pressing.
    chosen: dict[PackedDeal, PackedDeal | None] = dict.fromkeys(
        _packed_deals(in_levels.sort("position", maintain_order=True))
    )
    candidates = store.scan_pack(ANY).filter(~withdrawn, verdict="won")
    recorded = [each.stand_in for each in withdrawals.values() if each.stand_in]
    fit = {each.id: each for each in _packed_deals(candidates.filter(pl.col("id").is_in(recorded)))}
    same_edition = chosen_from["edition"] == store.manifest.edition
    for deal in chosen:
        stand_in = fit.get(withdrawals[deal.id].stand_in or "")
        if stand_in and (same_edition or stand_in.level == deal.level):
            chosen[deal] = stand_in
    taken = [each.id for each in chosen.values() if each]
    if len(taken) < len(chosen):
        free = candidates.filter(~pl.col("id").is_in(taken))
        for supply in _supplies(store, free, chosen_from["any"], len(chosen)):
            chosen |= _share_out(supply, [deal for deal in chosen if not chosen[deal]])
            if all(chosen.values()):
                break
    return chosen


def _supplies(
    store: Store, free: pl.LazyFrame, known: int, most: int
) -> Iterator[list[PackedDeal]]:
    """The free deals that `withdraw` knew, then those of each later release. Clear ones lead."""
    clear = pl.col("clear") if "clear" in store.columns else pl.lit(True)
    deals = free.select(*PackedDeal._fields, clear=clear).collect(engine="streaming")
    ends = {release.packs[ANY].positions.stop - 1 for release in store.manifest.releases}
    for after, last in pairwise([0, known, *sorted(end for end in ends if end > known)]):
        supply = deals.lazy().filter(pl.col("position").is_between(after + 1, last))
        ranked = supply.sort(~pl.col("clear"), "position")
        yield _packed_deals(ranked.filter(pl.int_range(pl.len()).over("level") < most))


def _share_out(
    supply: Iterable[PackedDeal], deals: list[PackedDeal]
) -> dict[PackedDeal, PackedDeal]:
    """Each deal gets its own level while that lasts, and only then the nearest other."""
    by_level: defaultdict[int, deque[PackedDeal]] = defaultdict(deque)
    for each in supply:
        by_level[LEVELS.index(each.level)].append(each)
    given = {}
    for distance in range(len(LEVELS)):
        for deal in deals:
            own = LEVELS.index(deal.level)
            if deal not in given and (left := by_level[own - distance] or by_level[own + distance]):
                given[deal] = left.popleft()
    return given


def _packed_deals(deals: pl.LazyFrame) -> list[PackedDeal]:
    return [PackedDeal(*row) for row in deals.select(*PackedDeal._fields).collect().iter_rows()]
