"""Writes one export of a data folder."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from crescent_core.errors import InputError
from pipeline._catalog.lineup import Contents
from pipeline._errors import CheckError
from pipeline._grading.levels import ANY
from pipeline._messages import counted, tell
from pipeline._store.guard import replacing_output, require_output
from pipeline._store.store import Store

from .files import WRITERS
from .selection import Selection
from .web_data import describe_changes, read_site, returning_deals
from .web_folder import write_web

_SCHEMA = Path(__file__).with_name("deals.schema.json")


def export(
    data: Path,
    out: Path,
    form: str,
    contents: Contents,
    results_url: str | None = None,
    renumber: bool | None = None,
) -> int:
    """Write the chosen deals to `out`, and return the number of rows.

    `renumber` says whether a site's published numbers and dates may change. None only warns.
    """
    if form == "schema":
        with replacing_output(out, form) as temporary:
            temporary.write_bytes(_SCHEMA.read_bytes())
        tell(f"Wrote the JSON Schema to {out}.")
        return 0
    store = Store(data)
    require_output(out, data)
    selection = Selection(store, contents)
    site = read_site(out) if form == "web" and not renumber else None
    if site and (changes := describe_changes(site, selection)):
        if renumber is False:
            raise InputError(
                f"this export would change what {out} has published: {changes}. Nothing was "
                "written. Keep to that site's options and edition, or give --renumber."
            )
        tell(f"Warning: this export changes what {out} had published: {changes}.")
    elif site and (ids := returning_deals(site, selection)):
        back = counted(len(ids), "withdrawn deal")
        tell(f"Warning: this export brings {back} back to {out}: {', '.join(ids)}.")
    try:
        if form == "web":
            write_web(selection, out, results_url)
        else:
            with replacing_output(out, form) as temporary:
                WRITERS[form](selection, temporary)
    except sqlite3.Error as error:
        raise CheckError(f"{out} could not be written: {error}") from None
    tell("\n".join(_describe(selection, out, contents.limit)))
    return selection.total


def _describe(selection: Selection, out: Path, limit: int | None) -> Iterator[str]:
    counts = selection.counts
    parts = [f"{counts[pack]:,} {pack}" for pack in selection.packs]
    parts += [f"{counts[key]:,} in {each.name}" for key, each in selection.collections.items()]
    for key, strays in selection.strays.items():
        parts.append(counted(len(strays), "stand-in" if key == ANY else "daily deal"))
    yield f"Wrote {counted(selection.total, 'deal')} to {out}: {', '.join(parts)}."
    if withdrawn := sum(selection.sizes.values()) - sum(counts.values()):
        yield f"Left out {counted(withdrawn, 'withdrawn deal')}; the others keep their numbers."
    for pack in selection.packs:
        if limit and counts[pack] < limit:
            held = counted(counts[pack], "deal")
            yield f"Warning: {pack} has only {held} to export, fewer than --limit {limit:,}."
    if days := selection.calendar:
        yield f"The calendar runs from {min(days)} to {max(days)}."
    if selection.daily and selection.daily.key in selection.collections:
        yield f"Warning: --collection lists {selection.daily.name}, so players see days to come."
    if empty := [date for date, day in selection.days.items() if not day.shown]:
        yield (
            f"Warning: the calendar has no deal on {counted(len(empty), 'day')}, first on "
            f"{empty[0]}: theirs are withdrawn, and no stand-in is left."
        )
