"""Grades a user's own deals into a store."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from crescent_core.deals import deal_id
from crescent_core.errors import InputError
from pipeline._grading.columns import Row
from pipeline._input import Deal
from pipeline._store.manifest import ImportedBoards, Journal, Manifest, NamedBoard, Plan
from pipeline._store.shards import drop_deals_after
from pipeline._store.store import Store

from .releases import catch_up, release
from .run import Run
from .settings import NamedSettings, open_journal


class Imported(NamedTuple):
    deal: Deal
    row: Row
    """The deal as the store holds it, with its `pack` and `position` or None."""
    duplicate: str | None
    """Why this deal was not added."""
    twin: Row | None
    """Another stored deal that is the same puzzle: the published one, or else the first."""
    unclear: bool
    """Whether `--publish` left it out for not being a clear example of its level."""


def import_deals(
    run: Run, deals: Sequence[Deal], named: NamedSettings, publish: bool
) -> Iterator[Imported]:
    layout = run.layout
    journal = _journal_for(run, deals, named)
    *earlier, source = _source_names(deals, run.read_manifest())
    journal = catch_up(run, journal, source)
    store = run.store() if layout.manifest.exists() else None
    ids = [deal_id(deal.board) for deal in deals]
    duplicates = _duplicates(store, deals, ids)
    for name in earlier:
        if publish and store and name in store.shards and not store.manifest.sources[name].publish:
            journal = release(run, journal, Plan.named(name, store.manifest.sources[name].deals))
    boards = [
        NamedBoard(d.board, d.name) for d, why in zip(deals, duplicates, strict=True) if not why
    ]
    if boards:
        if journal.unfinished is None:
            drop_deals_after(layout.shards(source), journal.shard_schema, 0)
        ImportedBoards(boards=boards).write(layout.imported_boards(source))
        plan = Plan(kind="import", source=source, deals=len(boards), publish=publish)
        release(run, journal, plan)
    store = run.store()
    rows, grader = _stored_rows(store, ids), store.manifest.calibration
    originals, column = _originals(store, rows), store.manifest.puzzle_column

    def result(deal: Deal, row: Row, duplicate: str | None) -> Imported:
        original = originals.get(row[column])
        twin = original if original and original["id"] != row["id"] else None
        unclear = publish and not row["pack"] and row["level"] and not grader.is_clear(row)
        return Imported(deal, row, duplicate, twin, bool(unclear))

    return map(result, deals, rows.iter_rows(named=True), duplicates)


def _source_names(deals: Sequence[Deal], manifest: Manifest | None) -> Iterator[str]:
    """The sources that this file has already made, then the one that it would make now.

    The names follow from the file, so the same command continues its import. A file makes a
    second source only for deals that have since been deleted with their shards.
    """
    name = json.dumps([(deal.board, deal.name) for deal in deals])
    while True:
        name = f"import-{hashlib.sha256(name.encode()).hexdigest()[:16]}"
        yield name
        if manifest is None or name not in manifest.sources:
            return


def _journal_for(run: Run, deals: Sequence[Deal], named: NamedSettings) -> Journal:
    """Without --redeals, the rules that the file states must be the folder's, or become them."""
    stated = [deal for deal in deals if deal.redeals is not None and named.redeals is None]
    if stated and not (run.layout.manifest.exists() or run.layout.journal.exists()):
        named = named._replace(redeals=stated[0].redeals)
    journal = open_journal(run, named)
    for deal in stated:
        if deal.redeals != journal.redeals:
            raise InputError(
                f"{deal.place}: this deal is for --redeals {deal.redeals}, but all the deals of "
                f"{run.layout.root} are graded under one limit, {journal.redeals}. "
                f"Give --redeals {journal.redeals} to grade it so, or choose another --data."
            )
    return journal


def _duplicates(store: Store | None, deals: Sequence[Deal], ids: list[str]) -> list[str | None]:
    reasons = {}
    if store:
        stored = store.scan_deals().filter(pl.col("id").is_in(ids)).select("id", "source")
        for known, source in stored.collect(engine="streaming").iter_rows():
            reasons[known] = f"already stored, from {source}"
    duplicates = []
    for deal, each in zip(deals, ids, strict=True):
        duplicates.append(reasons.get(each))
        reasons.setdefault(each, f"the same deal as {deal.place}")
    return duplicates


def _stored_rows(store: Store, ids: list[str]) -> pl.DataFrame:
    among = pl.col("id").is_in(ids)
    places = store.scan_packs().filter(among).select("id", "pack", "position")
    rows = store.scan_deals().filter(among).unique("id", keep="first")
    in_order = pl.LazyFrame({"id": ids})
    for table in (places, rows):
        in_order = in_order.join(table, on="id", how="left", maintain_order="left")
    return in_order.collect(engine="streaming")


def _originals(store: Store, rows: pl.DataFrame) -> dict[str, Row]:
    """For each puzzle among the rows, the deal of which all others are twins."""
    if (column := store.manifest.puzzle_column) == "id":
        return {}
    among = pl.col(column).is_in(rows[column].implode())
    tables = [table.filter(among) for table in (store.scan_packs(), store.scan_deals())]
    found = pl.concat(tables, how="diagonal").select(column, "id", "pack", "position", "source")
    firsts = found.collect(engine="streaming").unique(column, keep="first")
    return {row[column]: row for row in firsts.iter_rows(named=True)}
