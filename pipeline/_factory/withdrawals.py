"""Takes deals out, brings them back, and deals the stand-ins that take their days.

A withdrawn deal stays in its pack, so no position or number moves.
"""

import datetime
from collections.abc import Iterable, Iterator

import polars as pl

from crescent_core.errors import InputError
from pipeline._grading.deals import Row
from pipeline._grading.levels import LEVELS
from pipeline._messages import counted, some, tell
from pipeline._store.changes import Change, Release, Withdrawal
from pipeline._store.folder import Folder
from pipeline._store.lineup import deals_for_days
from pipeline._store.log import ids_of

from .calibrating import Rules, settle_rules
from .packer import derived_seed
from .run import Grading, Run


def withdraw(
    run: Run, ids: list[str], nights: dict[str, list[str]], reason: str | None, undo: bool
) -> None:
    """A deal that was named by itself keeps its own reason, and outlasts its night's undo."""
    held = run.folder.withdrawals
    what = some([*ids, *(f"night-{night}" for night in nights)])
    if undo:
        back = [each.id for each in held.values() if each.id in ids or each.night in nights]
        if back:
            run.writer.commit(f"the undo of withdrawing {what}", Change(brought_back=back))
        return
    named = [(deal, night) for night, deals in nights.items() for deal in deals]
    withdrawn = {}
    for deal, night in [*named, *((deal, None) for deal in ids)]:
        earlier = held.get(deal)
        if earlier is None:
            withdrawn[deal] = Withdrawal(id=deal, reason=reason, night=night)
        elif earlier.night or not night:
            again = Withdrawal(id=deal, reason=reason or earlier.reason, night=night)
            if (again.reason, again.night) != (earlier.reason, earlier.night):
                withdrawn[deal] = again
    commit_with_stand_ins(run, f"the withdrawal of {what}", Change(withdrawn=[*withdrawn.values()]))


def commit_with_stand_ins(run: Run, title: str, change: Change) -> None:
    """Each day that the change leaves without a deal gets a new one of the level that it had."""
    needed = _without_stand_in(run.folder.after(change), [each.id for each in change.withdrawn])
    if not needed:
        if change.withdrawn:
            run.writer.commit(title, change)
        return
    settle_rules(run, Rules())
    plans = [_plan(run.folder, deal, level) for deal, level in needed.items()]
    with Grading(run, run.folder, "stand-ins") as grading:
        deals = list(grading.releases(plans))
        stand_ins = {old: new.id for old, (new, _) in zip(needed, deals, strict=True)}
        change = change.model_copy(update={"stand_ins": stand_ins})
        run.writer.commit(title, *grading.result(change, iter(deals)))
    tell(f"Dealt {counted(len(deals), 'stand-in')} for the calendar.")


def deals_of_nights(folder: Folder, dates: Iterable[datetime.date]) -> dict[str, list[str]]:
    """By date, all that each night made: its daily deals and its further levels too."""
    nights = [each.date for each in folder.releases if each.date]
    found = {}
    for date in dates:
        own = pl.col("source").str.contains(f"^(night|daily)-{date}")
        found[str(date)] = ids_of(folder.deals.filter(own)).to_list()
        if not found[str(date)]:
            nearest = min(nights, key=lambda night: abs(night - date), default=None)
            other = f"The nearest is {nearest}." if nearest else "It has no nights."
            raise InputError(f"{folder.data} has published no night of {date}. {other}")
    return found


def _without_stand_in(folder: Folder, newly_withdrawn: list[str]) -> dict[str, str]:
    """The withdrawn deals, stand-ins among them, that leave a day empty, each with its level."""
    planned = folder.days
    if folder.inherited:  # Its site may have given any of these a day.
        collected = {deal for each in folder.collections.values() for deal in each.ids}
        packs = folder.with_ids(newly_withdrawn, "pack").iter_rows()
        planned = [deal for deal, pack in packs if pack in LEVELS or deal in collected]
        planned += folder.stand_ins
    elif planned and newly_withdrawn:
        # One that waits for its day keeps its turn, so no date depends on when it was withdrawn.
        waiting = deals_for_days(folder).filter(pl.col("id").is_in(newly_withdrawn))
        planned = list(dict.fromkeys([*planned, *waiting["id"]]))
    empty = [deal for deal in planned if folder.on_show(deal) is None]
    if not empty:  # As on most nights. Even looking up no deal takes time in a large folder.
        return {}
    levels = folder.with_ids(empty, "level").drop_nulls("level").iter_rows()
    return {folder.with_stand_ins(deal)[-1]: level for deal, level in levels}


def _plan(folder: Folder, deal: str, level: str) -> Release:
    source = f"stand-in-{deal}"
    deals = folder.sources.get(source, 0) + 1
    seed = derived_seed(source)
    return Release(kind="stand-in", source=source, seed=seed, deals=deals, publish=False, aim=level)


def outcome(
    before: Folder, after: Folder, ids: list[str], nights: dict[str, list[str]]
) -> Iterator[Row]:
    """What became of each deal and each night."""
    changed = before.withdrawals.keys() ^ after.withdrawals.keys()
    places = after.with_ids(ids, "pack", "position", "number")
    # A withdrawal outlasts its deal's edition, and can still be undone.
    for row in (
        pl.DataFrame({"id": ids}, {"id": pl.String})
        .join(places, "id", "left", maintain_order="left")
        .to_dicts()
    ):
        entry = after.withdrawals.get(row["id"])
        state = {"withdrawn": entry is not None, "changed": row["id"] in changed}
        told = {"reason": entry and entry.reason, "stand_in": entry and after.on_show(entry.id)}
        yield row | state | told
    for night, deals in nights.items():
        yield {
            "night": night,
            "deals": len(deals),
            "published": after.with_ids(deals, "pack")["pack"].count(),
            "withdrawn": len(after.withdrawals.keys() & deals),
            "changed": len(changed.intersection(deals)),
        }
