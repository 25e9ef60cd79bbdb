"""Making a data folder's deals, its levels and its report."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from crescent_core.errors import InputError
from pipeline._drawing.links import LOCAL_SITE
from pipeline._grading.deals import Row
from pipeline._grading.levels import PACKS
from pipeline._health import dates
from pipeline._jobs.workers import Workers
from pipeline._messages import tell
from pipeline._store.guard import require_own_files

from . import kinds
from .exporting import export_request
from .grading import chosen_hint, named_budget
from .kinds import (
    AnyPath,
    Choice,
    Count,
    Flag,
    Folder,
    Jobs,
    Nodes,
    Redeals,
    Seed,
    Site,
    Sizes,
    Text,
)
from .settings import Config, Settings, command

if TYPE_CHECKING:
    from pipeline._factory.builds import Size
    from pipeline._factory.run import Run


@command
def build(
    data: Folder = "data",
    reports: Folder = "reports",
    *,
    seed: Seed = None,
    deals: Count = None,
    per_level: Sizes = None,
    redeals: Redeals = None,
    plain: Choice = None,
    regenerate: Flag = False,
    nodes: Nodes = None,
    deep: Flag = False,
    hint_command: Text = None,
    jobs: Jobs = None,
    scheduler: Text = None,
    site: Site = LOCAL_SITE,
    config: Config = None,
    verbose: bool = False,
) -> Row:
    """Deal, solve and grade, then write the packs and the report, as `crescent build` does."""
    from pipeline._factory import builds, editions
    from pipeline._factory.calibrating import Rules

    size, named = _size(deals, per_level), Rules(redeals, named_budget(nodes, deep), plain)
    require_report_folder(reports, data)
    with working_in(data, hint_command, jobs, scheduler) as run:
        earlier = 0 if regenerate else len(run.folder.releases)
        if regenerate:
            editions.regenerate(run, seed, size, named)
        else:
            with _keeping_lineup(run, config):
                builds.build(run, seed, size, named)
    return close_run(run, earlier, reports, site)


@command
def nightly(
    data: Folder = "data",
    reports: Folder = "reports",
    *,
    date: kinds.Day = None,
    deals: Count = None,
    per_level: Sizes = None,
    daily: Text = None,
    minutes: kinds.Minutes = None,
    redeals: Redeals = None,
    nodes: Nodes = None,
    deep: Flag = False,
    hint_command: Text = None,
    jobs: Jobs = None,
    scheduler: Text = None,
    site: Site = LOCAL_SITE,
    config: Config = None,
    verbose: bool = False,
) -> Row:
    """Add one date's deals to the packs, as `crescent nightly` does.

    Any date is taken. It only picks the deals, and gives none of them its day in the calendar.
    """
    deadline = None if minutes is None else time.monotonic() + 60 * minutes
    from pipeline._catalog.collections import collection_name
    from pipeline._factory import builds
    from pipeline._factory.calibrating import Rules

    night = kinds.day("--date", date or dates.today())
    size, named = _size(deals, per_level), Rules(redeals, named_budget(nodes, deep))
    daily = None if daily is None else collection_name(daily)
    require_report_folder(reports, data)
    with working_in(data, hint_command, jobs, scheduler, deadline) as run:
        earlier = len(run.folder.releases)
        if not earlier:
            tell(f"Starting a new data folder: {Path(data).absolute()} holds no packs.")
        with _keeping_lineup(run, config):
            finished = builds.nightly(run, night, size, named, daily)
    return close_run(run, earlier, reports, site, finished)


@command
def calibrate(
    data: Folder = "data",
    *,
    band: kinds.Bands = None,
    win: kinds.Wins = None,
    redeals: Redeals = None,
    plain: Choice = None,
    deals: kinds.SampleSize = None,
    refit: Flag = False,
    seed: Seed = None,
    hint_command: Text = None,
    jobs: Jobs = None,
    config: Config = None,
    verbose: bool = False,
) -> Row:
    """Set a folder's levels up for bands, a redeal limit or a hint, as `crescent calibrate` does.

    `bands` in the result has each level's lowest and highest difficulty, and `levels` a sentence
    on each. `in_force` is false if only a new edition will take them up.
    """
    from pipeline._factory import calibrating

    named = calibrating.Rules(redeals, None, plain)
    bands, wins = dict(kinds.bands("--band", band or {})), dict(kinds.wins("--win", win or {}))
    with working_in(data, hint_command, jobs) as run:
        sample = calibrating.sample_for(run, seed, deals)
        grader = calibrating.calibrate(run, named, sample, bands, refit, wins)
    return {
        "bands": grader.all_bands,
        "levels": list(grader.describe_levels()),
        "in_force": grader == run.folder.grader,
    }


@command
def report(
    data: Folder = "data",
    reports: Folder = "reports",
    *,
    site: Site = LOCAL_SITE,
    config: Config = None,
    verbose: bool = False,
) -> Row:
    """Write the report again, as `crescent report` does, and return its summary."""
    from pipeline._report.files import write_report
    from pipeline._store.folder import open_folder

    require_report_folder(reports, data)
    return dict(write_report(open_folder(Path(data)), Path(reports), site))


def working_in(
    data: AnyPath,
    hint_command: str | None,
    jobs: int | None,
    scheduler: str | None = None,
    deadline: float | None = None,
    *,
    create: bool = True,
) -> AbstractContextManager["Run"]:
    """An empty `hint_command` means Crescent's hint, and None that none was named."""
    from pipeline._factory.run import running

    hint = None if hint_command is None else chosen_hint(hint_command)
    return running(Path(data), Workers(jobs, scheduler, slow=True), hint, deadline, create=create)


def require_report_folder(reports: AnyPath, data: AnyPath) -> None:
    """Before the work, so that a mistyped path costs none."""
    from pipeline._report.files import REPORT_MARKS

    require_own_files(Path(reports), REPORT_MARKS, "--reports", Path(data))


def close_run(run: "Run", earlier: int, reports: AnyPath, site: str, finished: bool = True) -> Row:
    """Write the report, and say what the run added to the `earlier` releases that it built on."""
    from pipeline._report.drift import flags_in
    from pipeline._report.files import PAGE_FILE, write_report
    from pipeline._report.headlines import drift_lines
    from pipeline._store.writer import unfinished_jobs

    folder, drift, page = run.folder, [], None
    new, withdrawn = folder.releases[earlier:], folder.withdrawn_counts
    # A run that is out of time may still have published an older date.
    if folder.releases and (finished or new):
        summary = write_report(folder, Path(reports), site)
        drift, page = list(flags_in(summary["sources"])), str(Path(reports, PAGE_FILE))
        for line in drift_lines(summary):
            tell(line)
    return {
        "finished": finished,
        "data": str(folder.data),
        "new_folder": not earlier,
        "edition": folder.edition if folder.releases else None,
        "released": [release.source for release in new],
        "unfinished": next((job.source for job in unfinished_jobs(folder)), None),
        "added": {pack: sum(release.added.get(pack, 0) for release in new) for pack in PACKS},
        "packs": {pack: folder.sizes[pack] - withdrawn[pack] for pack in PACKS},
        "withdrawn": withdrawn,
        "drift": drift,
        "report": page,
    }


def _size(deals: int | None, per_level: Any) -> "Size":
    from pipeline._factory.builds import Size

    if deals and per_level:
        raise InputError("give --deals or --per-level, not both")
    return Size(deals, per_level)


@contextmanager
def _keeping_lineup(run: "Run", config: Config) -> Iterator[None]:
    """A settings file's [export] table fixes the lineup. One that would move it stops the run."""
    if not (isinstance(config, Settings) and "export" in config.tables):
        yield
        return
    from pipeline._export.exports import adopt_lineup

    options = config.of("export")
    request = export_request(**options)._replace(renumber=False)
    if run.folder.lineup:
        request.change_to(run.folder)
    yield
    if run.folder.releases:
        adopt_lineup(run.writer, request, options.get("out"))
