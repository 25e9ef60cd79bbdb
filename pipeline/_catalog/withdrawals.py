"""The deals that the operator has taken out, and the deals of Any that take their days.

A withdrawn deal stays in its pack, so no position moves. `withdraw` records its choice of
stand-ins, so that they stand. Deals that it could not serve, or that a new edition has changed,
are served in a way that later releases cannot alter.
"""

import datetime
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Final, NamedTuple

import polars as pl

from crescent_core import deals as dealer
from crescent_core.errors import InputError
from pipeline._grading.columns import Row
from pipeline._grading.levels import ANY, LEVELS, PACKS
from pipeline._store.manifest import ANY_EVERY, night_seed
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


def _table(store: Store) -> pl.DataFrame:
    table = store.attached(KIND)
    return pl.DataFrame(schema=_SCHEMA) if table is None else table.select(*_SCHEMA)


class Outcome(NamedTuple):
    deals: list[Row]
    nights: list[Row]
    changed: int
    without_stand_in: int


def withdraw(
    folder: Publisher,
    deals: list[Row],
    dates: Iterable[datetime.date],
    reason: str | None,
    undo: bool,
) -> Outcome:
    """Take these deals and nights out, or bring them back. `deals` have their `number`."""
    store = folder.store()
    before = read_withdrawals(store)
    nights = {str(date): _deals_of_night(store, date) for date in dates}
    named = {deal["id"]: deal for deal in deals}
    # Exports may have chosen stand-ins since the last change, and those must stand too.
    entries = _with_stand_ins(store, before)
    if undo:
        entries = {
            key: entry
            for key, entry in entries.items()
            if key not in named and entry.night not in nights
        }
    else:
        _enter(entries, named, reason, None)
        for night, ids in nights.items():
            _enter(entries, ids, reason, night)
    entries = _with_stand_ins(store, entries, _basis(store))
    if entries != before:
        write_withdrawals(folder, entries.values(), _basis(store))
    changed = before.keys() ^ entries.keys()
    return Outcome(
        [_deal_row(deal, entries.get(key), key in changed) for key, deal in named.items()],
        [
            {
                "night": night,
                "deals": len(ids),
                "published": sum(r.published for r in store.manifest.releases_of(f"night-{night}")),
                "withdrawn": sum(key in entries for key in ids),
                "changed": len(changed.intersection(ids)),
            }
            for night, ids in nights.items()
        ],
        len(changed),
        sum(not each for each in stand_ins(store, entries, _basis(store)).values()),
    )


def write_withdrawals(
    folder: Publisher, withdrawals: Iterable[Withdrawal], notes: dict[str, int]
) -> None:
    if rows := list(withdrawals):
        folder.attach(KIND, pl.DataFrame(rows, _SCHEMA, orient="row"), notes=dict(notes))
    else:
        folder.detach(KIND)


def _enter(
    entries: dict[str, Withdrawal], ids: Iterable[str], reason: str | None, night: str | None
) -> None:
    """A deal that was named by itself keeps its own reason, and outlasts its night's undo."""
    today = datetime.date.today().isoformat()
    for key in ids:
        entry = entries.get(key) or Withdrawal(key, reason, today, night)
        if not night or entry.night:
            entries[key] = entry._replace(reason=reason or entry.reason, night=night)


def _deal_row(deal: Row, entry: Withdrawal | None, changed: bool) -> Row:
    place = {key: deal[key] for key in ("id", "pack", "position", "number")}
    kept = {key: getattr(entry, key, None) for key in ("reason", "stand_in")}
    return place | {"withdrawn": entry is not None, "changed": changed} | kept


def _deals_of_night(store: Store, night: datetime.date) -> list[str]:
    """Its daily deals too. Plain ones are dealt again, since a repair may bring them back."""
    nights = {each.date: each for each in store.manifest.releases if each.date}
    if night not in nights:
        nearest = min(nights, key=lambda date: abs(date - night), default=None)
        other = f"The nearest is {nearest}." if nearest else "It has no nights."
        raise InputError(f"{store.data} has published no night of {night}. {other}")
    release = nights[night]
    step = ANY_EVERY if release.aim else 1
    numbers = range(step, release.deals + 1, step)
    plain = [dealer.deal_id(dealer.deal(night_seed(night), number)) for number in numbers]
    if not release.aim and f"daily-{night}" not in store.manifest.sources:
        return plain
    stored = [store.scan_deals(check=False), *store.scan_collections()]
    own = pl.col("source").is_in([release.source, f"daily-{night}"])
    tables = (each.filter(own).select("id") for each in stored)
    return list(dict.fromkeys([*plain, *pl.concat(tables).collect(engine="streaming")["id"]]))


def _with_stand_ins(
    store: Store, entries: dict[str, Withdrawal], chosen_from: dict[str, int] | None = None
) -> dict[str, Withdrawal]:
    places = stand_ins(store, entries, chosen_from).items()
    chosen = {place.id: stand_in.id for place, stand_in in places if stand_in}
    return {key: entry._replace(stand_in=chosen.get(key)) for key, entry in entries.items()}


class WonDeal(NamedTuple):
    id: str
    position: int
    level: str


def _basis(store: Store) -> dict[str, int]:
    """The packs from which stand-ins are chosen now. It is recorded with the choices."""
    return {"edition": store.manifest.edition, "any": store.manifest.packs[ANY].count}


def stand_ins(
    store: Store, withdrawals: Mapping[str, Withdrawal], chosen_from: dict[str, int] | None = None
) -> dict[WonDeal, WonDeal | None]:
    """A stand-in for each withdrawn deal that may have a day, or None if none is left."""
    if not withdrawals:
        return {}
    if chosen_from is None:
        notes = next((each.notes for each in store.attachments(KIND)), {})
        chosen_from = _basis(store) | {k: v for k, v in notes.items() if isinstance(v, int)}
    withdrawn = pl.col("id").is_in(list(withdrawals))
    in_levels = pl.concat(store.scan_pack(level) for level in LEVELS).filter(withdrawn)
    # A low position has an early day, whose need is the most pressing.
    chosen: dict[WonDeal, WonDeal | None] = dict.fromkeys(
        _won_deals(in_levels.sort("position", maintain_order=True))
    )
    for steps in store.scan_collections():
        others = steps.with_row_index("position", offset=1).filter(
            withdrawn, ~pl.col("id").is_in([deal.id for deal in chosen]), verdict="won"
        )
        chosen |= dict.fromkeys(_won_deals(others))
    candidates = store.scan_pack(ANY).filter(~withdrawn, verdict="won")
    recorded = [each.stand_in for each in withdrawals.values() if each.stand_in]
    fit = {each.id: each for each in _won_deals(candidates.filter(pl.col("id").is_in(recorded)))}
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


def _supplies(store: Store, free: pl.LazyFrame, known: int, most: int) -> Iterator[list[WonDeal]]:
    """The free deals that `withdraw` knew, then those of each later release. Clear ones lead."""
    clear = pl.col("clear") if "clear" in store.columns else pl.lit(True)
    deals = free.select(*WonDeal._fields, clear=clear).collect(engine="streaming")
    ends = {release.packs[ANY].positions.stop - 1 for release in store.manifest.releases}
    for after, last in pairwise([0, known, *sorted(end for end in ends if end > known)]):
        supply = deals.lazy().filter(pl.col("position").is_between(after + 1, last))
        ranked = supply.sort(~pl.col("clear"), "position")
        yield _won_deals(ranked.filter(pl.int_range(pl.len()).over("level") < most))


def _share_out(supply: Iterable[WonDeal], deals: list[WonDeal]) -> dict[WonDeal, WonDeal]:
    """Each deal gets its own level while that lasts, and only then the nearest other."""
    by_level: defaultdict[int, deque[WonDeal]] = defaultdict(deque)
    for each in supply:
        by_level[LEVELS.index(each.level)].append(each)
    given = {}
    for distance in range(len(LEVELS)):
        for deal in deals:
            own = LEVELS.index(deal.level)
            if deal not in given and (left := by_level[own - distance] or by_level[own + distance]):
                given[deal] = left.popleft()
    return given


def _won_deals(deals: pl.LazyFrame) -> list[WonDeal]:
    return [WonDeal(*row) for row in deals.select(*WonDeal._fields).collect().iter_rows()]
