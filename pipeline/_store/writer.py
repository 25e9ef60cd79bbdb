"""The one writer of a data folder. Every command that changes one goes through `Writer.commit`."""

import datetime
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from pipeline._messages import tell

from . import derived, earlier
from .atomic import LEFTOVERS, copy_file
from .changes import Change
from .folder import Folder, folder_of
from .guard import require_data_folder
from .jobs import Job, read_jobs, write_jobs
from .layout import Layout
from .lineup import next_days
from .lock import locked
from .log import DEALS, RATINGS, UNPUBLISHED, Log, ids_of, mend
from .sealed import DamagedFileError, copy_table, scan_tables, seal_and_move


class Writer:
    """A data folder whose lock is held. `folder` is its present state."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.log = Log(layout)
        self.folder = folder_of(self.log)

    def commit(
        self,
        title: str,
        change: Change,
        deals: Path | None = None,
        ratings: pl.DataFrame | None = None,
    ) -> None:
        """Record a change, with the days that it adds to the calendar.

        `title` says what it is to someone who has to choose between two histories.
        """
        self.upgrade()
        tables = {DEALS: deals} if deals else {}
        if ratings is not None:
            tables[RATINGS] = self._scratch(RATINGS, ratings.lazy())
        draft = self.folder.after(change, scan_tables([deals]) if deals else None)
        if days := next_days(draft):
            change = change.model_copy(update={"days": change.days + days})
        notes = {"title": title}
        if change.withdrawn:
            notes["date"] = str(datetime.date.today())
        self._append(change, tables, notes)

    def upgrade(self) -> None:
        """Record the state of an earlier Crescent's folder as the first entry, if that is due."""
        found = None if self.log.entries else earlier.read(self.layout)
        if found:
            tell(f"Upgrading {self.layout.root}. Earlier versions of Crescent will refuse it.")
            parts = {DEALS: found.deals, RATINGS: found.ratings, UNPUBLISHED: found.unpublished}
            tables = {
                kind: self._scratch(kind, rows) for kind, rows in parts.items() if rows is not None
            }
            earlier.finish_keeping_editions(self.layout)
            self._append(found.change, tables, found.notes)

    def number_to_keep(self) -> int:
        """The edition's own, unless `editions` has another history under that number."""
        number = self.folder.edition
        while self._holds_another_history(self.layout.editions / str(number)):
            number += 1
        return number

    def keep_edition(self) -> Path:
        """Copy `packs`, so that the present edition can still be opened as a folder's."""
        self.upgrade()
        # Readers pass over the files of earlier editions and bundles, so damage there is unseen.
        mend(self.layout, missing_entries=False)
        self.settle()
        kept = self.layout.editions / str(self.number_to_keep())
        for leftover in kept.rglob(LEFTOVERS):
            leftover.unlink()
        # The log goes first: by that, the next run knows a copy that was cut short.
        for name in self.log.files + self.log.bundles:
            copy_file(self.layout.log / name, kept / "log" / name)
        for path in self.layout.derived:
            copy_file(path, kept / path.name)
        return kept

    def settle(self) -> None:
        """Bring all that follows from the log up to date."""
        if not self.log.entries:
            return
        self._take_leftovers()
        if self.folder.releases:
            derived.derive(self.folder, self.log)
            earlier.remove_attachments(self.layout)
        self.log.back_up()

    def write_jobs(self, jobs: list[Job]) -> None:
        self._take_leftovers()
        write_jobs(self.layout, jobs)

    def _append(self, change: Change, tables: dict[str, Path], notes: dict[str, Any]) -> None:
        self.log.append(change, tables, notes)
        self.folder = folder_of(self.log)

    def _take_leftovers(self) -> None:
        """An earlier Crescent's shards and unfinished run, which no upgraded `packs` brings."""
        self.upgrade()
        if not earlier.has_leftovers(self.layout):
            return
        first = self.log.entries[0]
        if first.change.inherited and not self.log.unpublished:
            known = ids_of(self.log.scan([first.table(DEALS)]))
            rows = earlier.unpublished(self.layout, first.change, known)
            if rows is not None:
                table = self._scratch(UNPUBLISHED, rows)
                seal_and_move(table, self.layout.log / first.table(UNPUBLISHED))
        write_jobs(self.layout, unfinished_jobs(self.folder))
        earlier.forget_leftovers(self.layout)

    def _holds_another_history(self, kept: Path) -> bool:
        entries = {path.stem for path in kept.glob("log/*.json")}
        if not entries:
            return any(kept.glob("*.parquet"))
        return not entries <= {entry.name for entry in self.log.entries}

    def _scratch(self, kind: str, rows: pl.LazyFrame) -> Path:
        return copy_table(self.layout.work / f"{kind}.tmp", rows)


def unfinished_jobs(folder: Folder) -> list[Job]:
    layout = Layout(folder.data)
    jobs = {job.source: job for job in [*earlier.unfinished(layout), *read_jobs(layout)]}
    remains = (job.still_open(folder) for job in jobs.values())
    return [job for job in remains if job.plans]


@contextmanager
def holding(data: Path, *, create: bool = False, repair: bool = False) -> Iterator[Writer]:
    """Lock the folder. Whatever the block commits reaches the packs and the spare as it ends.

    A damaged file is mended at once. A log that is older than the spare needs `repair`, since the
    operator may have meant to go back.
    """
    require_data_folder(data, create=create)
    layout = Layout(data)
    data.mkdir(parents=True, exist_ok=True)
    with locked(layout):
        for place in (layout.work, layout.log):
            place.mkdir(parents=True, exist_ok=True)
        for place in (layout.packs, layout.log, layout.spare, layout.work):
            for leftover in place.glob(LEFTOVERS):
                leftover.unlink()
        writer = _opened(layout, repair)
        entries = len(writer.log.entries)
        try:
            yield writer
        except BaseException:
            if len(writer.log.entries) > entries:
                writer.settle()
            raise
        else:
            writer.settle()
        finally:
            for scratch in layout.work.glob("*.tmp"):
                scratch.unlink()


def _opened(layout: Layout, repair: bool) -> Writer:
    if repair:
        mend(layout, missing_entries=True)
    try:
        return Writer(layout)
    except DamagedFileError:
        mend(layout, missing_entries=False)
        return Writer(layout)
