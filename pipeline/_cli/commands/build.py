"""`crescent build`."""

from typing import Annotated

import typer

from crescent_core.errors import InputError
from crescent_core.rules import DEFAULT_REDEALS
from pipeline._cli.long_runs import (
    FolderGrader,
    Scheduler,
    close_run,
    working_in,
)
from pipeline._cli.options import (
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
from pipeline._cli.report_folder import require_report_folder

_BUILD_DEALS = 3000
_MAX_PER_LEVEL = MAX_DEALS // 100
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
    bool,
    typer.Option("--regenerate", help="Start the folder again; its packs are kept as an edition."),
]


def build(
    data: Data = DEFAULT_DATA,
    reports: Reports = DEFAULT_REPORTS,
    seed: Seed = DEFAULT_SEED,
    deals: _BuildDeals = None,
    per_level: _PerLevel = None,
    redeals: Redeals = DEFAULT_REDEALS,
    nodes: Nodes = None,
    deep: Deep = False,
    grader: FolderGrader = None,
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
        from pipeline._factory import builds, regeneration
        from pipeline._factory.quota import Size
        from pipeline._factory.settings import Wanted

        size = Size(deals, per_level) if deals or per_level else None
        default = Size(_BUILD_DEALS, None)
        wanted = Wanted(redeals, node_budget(nodes, deep), grader)
        if regenerate:
            regeneration.regenerate(folder, seed, size or default, wanted)
        else:
            builds.build(folder, seed, size, wanted, default)
        close_run(data, reports)
