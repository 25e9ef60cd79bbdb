"""`crescent nightly`."""

import datetime
import time
from typing import Annotated

import typer

from crescent_core.errors import InputError
from pipeline._cli.long_runs import (
    FolderGrader,
    FolderRedeals,
    Scheduler,
    close_run,
    named_budget,
    working_in,
)
from pipeline._cli.options import (
    DEFAULT_DATA,
    DEFAULT_REPORTS,
    MAX_DEALS,
    Data,
    Deep,
    Jobs,
    Nodes,
    Reports,
)
from pipeline._cli.report_folder import require_report_folder
from pipeline._jobs.stops import OutOfTime
from pipeline._messages import tell

_NIGHT_DEALS = 1000
_MAX_MINUTES = 1_000_000
_Date = Annotated[
    datetime.datetime | None,
    typer.Option(
        formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="It picks the deals.", show_default="today"
    ),
]
_NightDeals = Annotated[int, typer.Option(min=1, max=MAX_DEALS, help="Grade this many deals.")]
_Minutes = Annotated[
    float | None, typer.Option(help="Stop after this long; the next run finishes the date first.")
]


def nightly(
    data: Data = DEFAULT_DATA,
    reports: Reports = DEFAULT_REPORTS,
    date: _Date = None,
    deals: _NightDeals = _NIGHT_DEALS,
    minutes: _Minutes = None,
    redeals: FolderRedeals = None,
    nodes: Nodes = None,
    deep: Deep = False,
    grader: FolderGrader = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Add one date's deals to the packs. Published deals never move.

    The folder's own --redeals and --nodes apply. A date that is already published adds nothing.
    """
    if minutes is not None and not 0 < minutes <= _MAX_MINUTES:
        raise InputError(f"--minutes must be above 0 and at most {_MAX_MINUTES:,}, not {minutes}")
    deadline = None if minutes is None else time.monotonic() + 60 * minutes
    night = date.date() if date else datetime.date.today()
    require_report_folder(reports)
    with working_in(data, jobs, scheduler, deadline) as folder:
        from pipeline._factory import builds
        from pipeline._factory.quota import Size
        from pipeline._factory.settings import Wanted

        before = folder.read_manifest()
        wanted = Wanted(redeals, named_budget(nodes, deep), grader)
        try:
            builds.nightly(folder, night, Size(deals, None), wanted)
        except OutOfTime:
            journal = folder.read_journal()
            plan = journal.unfinished if journal else None
            left = f"{plan.source} is not published" if plan else "the store is not fully checked"
            tell(f"Out of time: {left}. The next run finishes that first.")
            # An earlier date may have been finished in time, and then it needs its report.
            if folder.read_manifest() == before:
                return
        close_run(data, reports)
