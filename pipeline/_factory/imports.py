"""Grades a user's own deals into a data folder."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from crescent_core.deals import deal_id
from crescent_core.errors import InputError
from pipeline._grading.deals import Row
from pipeline._input import Deal
from pipeline._store.changes import Release
from pipeline._store.folder import PACK_COLUMNS, Folder
from pipeline._store.jobs import Job

from .calibrating import Rules, settle_rules
from .run import Run


class Imported(NamedTuple):
    deal: Deal
    row: Row
    """The deal as the folder holds it."""
    duplicate: str | None
    """Why this deal was not added."""
    twin: Row | None
    """Another stored deal that is the same puzzle: the published one, or else the first."""
    unclear: bool
    """Whether `--publish` left it out for not being a clear example of its level."""


def import_deals(run: Run, deals: Sequence[Deal], named: Rules, publish: bool) -> list[Imported]:
    _settle_rules(run, deals, named)
    # The name follows from the file, so the same command continues its import.
    file = json.dumps([(deal.board, deal.name) for deal in deals])
    source = f"import-{hashlib.sha256(file.encode()).hexdigest()[:16]}"
    ids = [deal_id(deal.board) for deal in deals]
    duplicates = list(_duplicates(run.folder, deals, ids, source if publish else None))
    boards = [(d.board, d.name) for d, why in zip(deals, duplicates, strict=True) if not why]
    plan = Release(kind="import", source=source, deals=len(boards), publish=publish)
    run.finish_jobs(source, Job(plans=[plan] if boards else [], boards=boards))
    rows = run.folder.with_ids(ids).select(PACK_COLUMNS)
    originals = _originals(run.folder, rows["puzzle"])
    results = []
    for deal, row, duplicate in zip(deals, rows.to_dicts(), duplicates, strict=True):
        original = originals.get(row["puzzle"])
        twin = original if original and original["id"] != row["id"] else None
        unclear = publish and bool(row["level"]) and not (row["pack"] or row["clear"])
        results.append(Imported(deal, row, duplicate, twin, unclear))
    return results


def _settle_rules(run: Run, deals: Sequence[Deal], named: Rules) -> None:
    """Without --redeals, the rules that the file states must be the folder's, or become them."""
    stated = [deal for deal in deals if deal.redeals is not None and named.redeals is None]
    if stated and not run.folder.releases:
        named = named._replace(redeals=stated[0].redeals)
    limit = run.folder.grader.redeals if named.redeals is None else named.redeals
    for deal in stated:
        if deal.redeals != limit:
            raise InputError(
                f"{deal.place}: this deal is for --redeals {deal.redeals}, but all the deals of "
                f"{run.folder.data} are graded under one limit, {limit}. "
                f"Give --redeals {limit} to grade it so, or choose another --data."
            )
    settle_rules(run, named)


def _duplicates(
    folder: Folder, deals: Sequence[Deal], ids: list[str], to_publish: str | None
) -> Iterator[str | None]:
    """A file that was imported without --publish may be imported once more with it."""
    if any(each.source == to_publish and each.publish for each in folder.releases):
        to_publish = None
    stored = folder.with_ids(ids, "source").filter(pl.col("source").ne_missing(to_publish))
    reasons = {known: f"already stored, from {source}" for known, source in stored.iter_rows()}
    for deal, each in zip(deals, ids, strict=True):
        yield reasons.get(each)
        reasons.setdefault(each, f"the same deal as {deal.place}")


def _originals(folder: Folder, puzzles: pl.Series) -> dict[str, Row]:
    """For each of the puzzles, the deal of which all others are twins."""
    twins = folder.deals.filter(pl.col("puzzle").is_in(puzzles.drop_nulls().implode()))
    ranked = twins.sort(pl.col("pack").is_null(), "release", "serial")
    firsts = ranked.select("puzzle", "id", "pack", "position", "number", "source").collect()
    return firsts.unique("puzzle", keep="first").rows_by_key(
        "puzzle", named=True, include_key=True, unique=True
    )
