"""`build` and `nightly`."""

import datetime
import time
from pathlib import Path
from typing import Annotated

import typer

from crescent_core.errors import InputError
from crescent_core.rules import DEFAULT_REDEALS
from pipeline._jobs.stops import OutOfTime
from pipeline._messages import tell

from .long_runs import (
    FolderRedeals,
    Scheduler,
    named_budget,
    print_summary,
    report_and_print_summary,
    working_in,
)
from .options import (
    DEFAULT_DATA,
    DEFAULT_REPORTS,
    DEFAULT_SEED,
    MAX_DEALS,
    Data,
    Deep,
    Jobs,
    Nodes,
    Redeals,
    Reports,
    Seed,
    node_budget,
)
from .report_folder import require_report_folder

commands = typer.Typer()

_BUILD_DEALS = 3000
_NIGHT_DEALS = 1000
_MAX_PER_LEVEL = MAX_DEALS // 100
_MAX_MINUTES = 1_000_000

_BuildDeals = Annotated[
    int | None,
    typer.Option(
        min=1,
        max=MAX_DEALS,
        help="Grade this many deals.",
        show_default=f"the folder's own size, or {_BUILD_DEALS:,}",
    ),
]
_PerLevel = Annotated[
    int | None,
    typer.Option(min=1, max=_MAX_PER_LEVEL, help="Grade until each pack holds this many deals."),
]
_Regenerate = Annotated[
    bool, typer.Option("--regenerate", help="Replace all that the folder holds, even if published.")
]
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


@commands.command()
def build(
    data: Data = DEFAULT_DATA,
    reports: Reports = DEFAULT_REPORTS,
    seed: Seed = DEFAULT_SEED,
    deals: _BuildDeals = None,
    per_level: _PerLevel = None,
    redeals: Redeals = DEFAULT_REDEALS,
    nodes: Nodes = None,
    deep: Deep = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    regenerate: _Regenerate = False,
) -> None:
    """Deal, solve and grade, then write the packs and the report.

    The same command continues a stopped run, and a larger size adds to a finished one.
    """
    if deals and per_level:
        raise InputError("give --deals or --per-level, not both")
    require_report_folder(reports)
    with working_in(data, jobs, scheduler) as folder:
        from pipeline._factory import builds
        from pipeline._factory.settings import Wanted

        size = builds.Size(deals, per_level) if deals or per_level else None
        default = builds.Size(_BUILD_DEALS, None)
        wanted = Wanted(redeals, node_budget(nodes, deep))
        if regenerate:
            builds.regenerate(folder, seed, size or default, wanted)
        else:
            builds.build(folder, seed, size, wanted, default)
        _close(data, reports)


@commands.command()
def nightly(
    data: Data = DEFAULT_DATA,
    reports: Reports = DEFAULT_REPORTS,
    date: _Date = None,
    deals: _NightDeals = _NIGHT_DEALS,
    minutes: _Minutes = None,
    redeals: FolderRedeals = None,
    nodes: Nodes = None,
    deep: Deep = False,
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
        from pipeline._factory.settings import Wanted

        before = folder.read_manifest()
        try:
            builds.nightly(folder, night, deals, Wanted(redeals, named_budget(nodes, deep)))
        except OutOfTime:
            journal = folder.read_journal()
            plan = journal.unfinished if journal else None
            left = f"{plan.source} is not published" if plan else "the store is not fully checked"
            tell(f"Out of time: {left}. The next run finishes that first.")
            # An earlier date may have been finished in time, and then it needs its report.
            if folder.read_manifest() == before:
                return
        _close(data, reports)


def _close(data: Path, reports: Path) -> None:
    from pipeline._report.report_files import PAGE_FILE
    from pipeline._store.store import Store

    # A fresh clone's report covers deals that the clone lacks, so rebuilding it would lose them.
    if not Store(data).has_shards and (reports / PAGE_FILE).exists():
        print_summary(data, reports / PAGE_FILE)
    else:
        report_and_print_summary(data, reports)
