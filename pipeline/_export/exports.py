"""Writes one export of a data folder, and records the lineup that it has given players."""

import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from crescent_core.errors import InputError, quoted
from pipeline._catalog.collections import collection_name
from pipeline._errors import CheckError
from pipeline._messages import counted, tell
from pipeline._store import derived
from pipeline._store.changes import Change
from pipeline._store.folder import Folder, open_folder
from pipeline._store.guard import replacing_output, require_output
from pipeline._store.layout import Layout
from pipeline._store.lineup import describe_moves, lineup_change
from pipeline._store.lock import BusyError
from pipeline._store.log import Log
from pipeline._store.writer import Writer, holding

from .earlier_export import added_columns, read_export
from .files import WRITERS
from .selection import SCHEMA, Contents, Selection
from .web_folder import write_web
from .witness import Comparison


class Request(NamedTuple):
    """`lineup` has those of `order`, `calendar`, `week` and `daily` that were given."""

    form: str | None
    contents: Contents = Contents()
    lineup: Mapping[str, Any] = {}
    results_url: str | None = None
    renumber: bool = False
    is_aside: bool = False
    """Whether it puts other rows in another place than the site that the settings describe."""

    def change_to(self, folder: Folder) -> Change | None:
        if daily := self.lineup.get("daily"):
            collection_name(daily)  # It need not exist yet, but it must be able to.
        contents = self.contents
        return lineup_change(folder, self.lineup, contents.packs, contents.limit, self.renumber)


def export(data: Path, out: Path, request: Request) -> int:
    """Write the chosen deals to `out`, and return the number of rows."""
    if request.form == "schema":
        with replacing_output(out, "schema") as temporary:
            temporary.write_bytes(SCHEMA)
        tell(f"Wrote the JSON Schema to {out}.")
        return 0
    folder, layout = open_folder(data), Layout(data)
    require_output(out, data)
    places = (data, layout.packs, layout.log)
    can_record = all(os.access(place, os.W_OK) for place in places if place.exists())
    change = request.change_to(folder)
    if change and can_record and _speaks_for_the_site(folder, request):
        with holding(data) as writer:
            change = request.change_to(writer.folder)  # A run may have ended meanwhile.
            rows = write_export(writer.folder, change, out, request)
            _record(writer, change)
        return rows
    rows = write_export(folder, change, out, request)
    if can_record and derived.is_stale(Log(layout)):
        with suppress(BusyError), holding(data):
            pass  # Letting go of a folder derives its packs.
    return rows


def adopt_lineup(writer: Writer, request: Request, out: Path | None) -> None:
    """Record the lineup that a settings file describes, as its export to `out` would."""
    folder = writer.folder
    change = request.change_to(folder)
    if not (change and _speaks_for_the_site(folder, request)):
        return
    if folder.inherited:  # Its cron line may give the export options that the file lacks.
        earlier = read_export(out or Path(os.devnull), str(request.form))
        differences = Comparison(earlier, Selection(folder.after(change), request.contents))
        seems_whole = "order" in request.lineup or (out and request.lineup)
        if str(differences) or (earlier.places.is_empty() and not seems_whole):
            return
    _record(writer, change)


def _speaks_for_the_site(folder: Folder, request: Request) -> bool:
    """An earlier Crescent's site may be live, and a casual export must not fix its lineup."""
    is_deliberate = request.form == "web" or bool(request.lineup)
    return not folder.inherited or (is_deliberate and not request.is_aside)


def _record(writer: Writer, change: Change | None) -> None:
    if change:
        writer.commit("a lineup", change)
        tell(f"The lineup is recorded in {writer.folder.data}: every command now goes by it.")


def write_export(folder: Folder, change: Change | None, out: Path, request: Request) -> int:
    """`change` is what the request does to the lineup. It is not recorded here."""
    form = str(request.form)
    selection = Selection(folder.after(change) if change else folder, request.contents)
    lineup = selection.folder.last_lineup
    if lineup.calendar and not lineup.daily and not selection.folder.days:
        raise InputError(
            "a calendar needs easy, medium or hard deals in the exported packs, "
            "and with --week one of its first day's level"
        )
    earlier = read_export(out, form)
    changes = Comparison(earlier, selection)
    if str(changes) and not request.renumber:
        raise changes.refusal(out, is_new_lineup=bool(change))
    try:
        if form == "web":
            write_web(selection, out, request.results_url, earlier.notes)
        else:
            with replacing_output(out, form) as temporary:
                if added := added_columns(out, form):
                    raise InputError(
                        f"{out} would be replaced, and it has a column of your own, "
                        f"{quoted(added[0])}: move it away, or choose another --out"
                    )
                WRITERS[form](selection, temporary)
    except sqlite3.Error as error:
        raise CheckError(f"{out} could not be written: {error}") from None
    tell("\n".join(_describe(selection, out)))
    if change and folder.lineup and (moves := describe_moves(folder, selection.folder)):
        tell(f"Renumbered {folder.data}: {moves} went to other deals, or to none.")
    if str(changes):
        tell(f"Renumbered {out}: {changes}.")
    return len(selection.going_out)


def _describe(selection: Selection, out: Path) -> Iterator[str]:
    total = len(selection.going_out)
    parts = [f"{count:,} {pack}" for pack, count in selection.packs.items()]
    parts += ["{count:,} in {name}".format(**each) for each in selection.collections.values()]
    if unlisted := len(selection.going_out.remove("listed")):
        parts.append(f"{unlisted:,} only in the calendar")
    yield f"Wrote {counted(total, 'deal')} to {out}: {', '.join(parts)}."
    if withdrawn := len(selection.places.filter("listed", "withdrawn")):
        yield f"Left out {counted(withdrawn, 'withdrawn deal')}; the others keep their numbers."
    if days := selection.calendar:
        yield f"The calendar runs from {min(days)} to {max(days)}."
