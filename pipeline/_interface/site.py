"""Putting a site out, and looking after it."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from crescent_core.deals import deal_id
from crescent_core.errors import InputError
from pipeline._grading.deals import Row
from pipeline._input import Deal
from pipeline._input.references import is_reference, read_reference
from pipeline._jobs.workers import Workers

from . import kinds
from .catalog import Deals, deal_texts
from .grading import chosen_hint
from .kinds import DayCount, File, Flag, Folder, Jobs, Text
from .making import working_in
from .settings import Config, command
from .sources import Source

if TYPE_CHECKING:
    from pipeline._store import folder


@command
def status(
    data: Folder = "data",
    *,
    max_age: DayCount = None,
    no_drift: Flag = False,
    min_days_left: DayCount = None,
    out: File = None,
    config: Config = None,
    verbose: bool = False,
) -> Row:
    """How a data folder is doing, as `crescent status` tells it. `ok` says if all is well."""
    from pipeline._health import status as checks

    limits = checks.Limits(max_age, min_days_left, no_drift)
    return checks.status(Path(data), limits, None if out is None else Path(out))


@command
def verify(
    data: Folder = "data",
    *,
    repair: Flag = False,
    hint_command: Text = None,
    jobs: Jobs = None,
    config: Config = None,
    verbose: bool = False,
) -> Row:
    """Check the files, and play every solution and promise again. `ok` says if all is well."""
    from pipeline._health import verification

    return verification.verify(Path(data), repair, Workers(jobs), chosen_hint(hint_command))


@command
def withdraw(
    deals: Deals = None,
    *,
    data: Folder = "data",
    night: kinds.Days = None,
    reason: kinds.Label = None,
    undo: Flag = False,
    hint_command: Text = None,
    config: Config = None,
    verbose: bool = False,
) -> list[Row]:
    """Take deals and whole nights out of every later export, or with `undo` bring them back.

    It returns a row for each deal and each night, as `crescent withdraw --json` prints them.
    """
    from pipeline._factory import withdrawals

    texts, dates = deal_texts(deals), kinds.days("--night", night or [])
    if not texts and not dates:
        raise InputError("name the deals, such as hard:283, or a whole --night")
    with working_in(data, hint_command, 1, create=False) as run:
        before = run.folder
        ids = _ids_named(texts, before, undo)
        nights = withdrawals.deals_of_nights(before, dates)
        withdrawals.withdraw(run, ids, nights, reason or None, undo)
    return list(withdrawals.outcome(before, run.folder, ids, nights))


def _ids_named(texts: list[str], stored: "folder.Folder", undo: bool) -> list[str]:
    """Each text is a reference or a list. To undo, a date means the deal that it had at first."""
    from pipeline._catalog.lookup import Names

    names = Names(stored, strict=True)
    # A withdrawal outlasts its deal's edition, so a reference may have an id and no board.
    source = Source(
        resolve=lambda asked: [Deal("", "", names.id_of(each, planned=undo)) for each in asked]
    )
    ids = []
    for text in texts:
        # A whole folder is never meant, though the reader would take one.
        is_file = os.path.exists(text) and not os.path.isdir(text)  # noqa: PTH110, PTH112
        if text == "-" or (is_file and not is_reference(text)):
            listed = source.load(text, need_redeals=False)
            ids += [deal_id(deal.board) if deal.board else str(deal.name) for deal in listed]
        else:
            ids.append(names.id_of(read_reference(text), planned=undo))
    ids = list(dict.fromkeys(ids))
    known = {*stored.with_ids(ids, "pack")["id"], *stored.withdrawals}
    for deal in ids:
        if deal not in known:
            raise names.unknown(deal)
    return ids
