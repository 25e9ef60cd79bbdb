"""A held data folder with its workers: it has a job's deals graded, and publishes them."""

import errno
import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

import polars as pl

from crescent_core.hints import play_hints
from pipeline._errors import CheckError, HintError, UnpublishableError
from pipeline._grading.deals import GradedDeal
from pipeline._grading.measurements import Hint
from pipeline._jobs.stops import stop_at
from pipeline._jobs.workers import Workers
from pipeline._messages import counted, tell
from pipeline._store.changes import Change, Release
from pipeline._store.folder import Folder
from pipeline._store.jobs import Boards, Job
from pipeline._store.log import STORED
from pipeline._store.sealed import ROWS_AT_ONCE, digest, write_table
from pipeline._store.writer import Writer, holding, unfinished_jobs

from .orders import VERSIONS, Effort, Task, carry_out
from .packer import Packer, PlacedDeal

_GO_ON = "Finished work is kept: run the same command again to continue."
_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}


@dataclass
class Run:
    writer: Writer
    workers: Workers
    given_hint: Hint | None = None
    """None if no --hint-command was given, not even an empty one."""
    deadline: float | None = None
    """The `time.monotonic()` at which grading has to stop."""

    @property
    def folder(self) -> Folder:
        return self.writer.folder

    @property
    def hint(self) -> Hint:
        return self.given_hint or play_hints

    def finish_jobs(self, source: str, new: Job) -> None:
        """Do those that earlier runs have left, with the new one in the place of that source's."""
        jobs = {job.source: job for job in unfinished_jobs(self.folder)}
        jobs[new.source if new.plans and source not in jobs else source] = new
        waiting = [job for job in jobs.values() if job.plans]
        self.writer.write_jobs(waiting)
        while waiting:
            job = waiting.pop(0)
            if job is not new:
                tell(f"First finishing {job.source}, which an earlier run began.")
            try:
                self.publish(job)
            except UnpublishableError:
                self.writer.write_jobs(waiting)  # Or it would fail every later run.
                raise
            self.writer.write_jobs(waiting)

    def publish(self, job: Job) -> None:
        with Grading(self, self.folder, job.source) as grading:
            change, table = grading.result(Change(), grading.releases(job.plans, job.boards))
            self.writer.commit(job.source, change, table)
        for release in change.releases:
            place = f"{counted(sum(release.added.values()), 'deal')} added to the packs"
            if release.collection:
                place = f"its deals are in the collection {release.collection}"
            elif not release.publish:
                place = f"{counted(release.deals, 'deal')} stored, in no pack"
            tell(f"Finished {release.source}: {place}.")


class Grading:
    """One job's grading and packing, on top of `folder` and under its settings.

    Each graded deal is also written to a file in `work`, from which a stopped job goes on. The
    file goes when the block ends without an error.
    """

    def __init__(self, run: Run, folder: Folder, name: str) -> None:
        self.folder, self.packer = folder, Packer(folder)
        self._run, self._path = run, run.writer.layout.graded(name)
        self._effort = Effort(folder.grader, folder.nodes, run.hint)
        self._workers = replace(run.workers, nodes=folder.nodes)
        self._settings = digest([folder.grader.model_dump(), folder.nodes, VERSIONS])

    def __enter__(self) -> "Grading":
        self._open = ExitStack()
        self._file = self._open.enter_context(self._path.open("a+b", buffering=0))
        self._kept = dict(_kept_lines(self._path))
        return self

    def __exit__(self, error: object, *_details: object) -> None:
        self._open.close()
        if error in (None, UnpublishableError):
            self._path.unlink()

    def releases(self, plans: list[Release], boards: Boards = ()) -> Iterator[PlacedDeal]:
        """Carry out each plan in turn. An import has no seed, and takes the `boards`."""
        for plan in plans:
            deals = self._imported(plan, boards) if plan.seed is None else self._dealt(plan)
            yield from self.packer.release(plan, deals)

    def graded(self, name: str, tasks: Iterable[Task], count: int) -> Iterator[GradedDeal]:
        work, keyed = partial(_with_key, self._effort), map(self._keyed, tasks)
        results = self._workers.map(f"Grading {name}", work, keyed, count)
        for key, deal in self._open.enter_context(closing(results)):
            if key not in self._kept:
                line = f"{key} {json.dumps(vars(deal))}".encode()
                self._file.write(b"\n%08x %s" % (zlib.crc32(line), line))
            yield deal

    def result(self, change: Change, deals: Iterator[PlacedDeal]) -> tuple[Change, Path]:
        """What there is to commit: the change with the job's releases, and their deals' table."""

        def parts() -> Iterator[pl.DataFrame]:
            while part := list(islice(deals, ROWS_AT_ONCE)):
                rows = [(*vars(deal).values(), release) for deal, release in part]
                yield pl.DataFrame(rows, STORED, orient="row")

        with stop_at(self._run.deadline):
            table = write_table(self._run.writer.layout.work / "graded.tmp", parts(), STORED)
        self.packer.require_promises()
        collections = change.collections + self.packer.collections
        added = {"releases": self.packer.releases, "collections": collections}
        return change.model_copy(update=added), table

    def _dealt(self, plan: Release) -> Iterator[GradedDeal]:
        for count, orders in self.packer.orders(plan):
            yield from self.graded(plan.source, orders, count)

    def _imported(self, plan: Release, boards: Boards) -> Iterator[GradedDeal]:
        redeals = self.folder.grader.redeals
        deals = (
            replace(GradedDeal.of_board(board, redeals), name=name, source=plan.source, serial=at)
            for at, (board, name) in enumerate(boards, 1)
        )
        return self.graded(plan.source, deals, plan.deals)

    def _keyed(self, task: Task) -> tuple[str, Task]:
        """A deal that was graded before takes the task's place, and passes the worker at once."""
        key = digest([self._settings, repr(task)])[:24]
        if key not in self._kept:
            return key, task
        with self._path.open("rb") as file:
            file.seek(self._kept[key])
            return key, GradedDeal(**json.loads(file.readline().split(b" ", 2)[2]))


def _with_key(effort: Effort, keyed: tuple[str, Task]) -> tuple[str, GradedDeal]:
    return keyed[0], carry_out(effort, keyed[1])


def _kept_lines(path: Path) -> Iterator[tuple[str, int]]:
    """The key and the place of each line that is whole."""
    place = 0
    with path.open("rb") as file:
        for line in file:
            checksum, _, rest = line.rstrip(b"\n").partition(b" ")
            if rest and checksum == b"%08x" % zlib.crc32(rest):
                yield rest.partition(b" ")[0].decode(), place
            place += len(line)


@contextmanager
def running(
    data: Path,
    workers: Workers,
    hint: Hint | None = None,
    deadline: float | None = None,
    *,
    create: bool = True,
) -> Iterator[Run]:
    """Hold the folder. Whatever stops the run, its error says how to go on."""
    try:
        workers.require_reachable()
        with holding(data, create=create) as writer:
            yield Run(writer, workers, hint, deadline)
    except KeyboardInterrupt as stop:
        stop.add_note(f"Stopped. {_GO_ON}")
        raise
    except HintError as error:
        raise HintError(f"{error}\n{_GO_ON}") from None
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        place = f"{error.filename}: " if error.filename else ""
        raise CheckError(f"{place}{error.strerror}. Make room on the disk. {_GO_ON}") from None
