"""`crescent nightly`."""

import datetime
import time
from typing import Annotated

import typer

from crescent_core.errors import InputError
from pipeline._cli.hint_option import HintCommand, chosen_hint
from pipeline._cli.long_runs import (
    FolderGrader,
    FolderRedeals,
    Scheduler,
    named_budget,
    working_in,
)
from pipeline._cli.options import (
    DATE,
    DEFAULT_DATA,
    DEFAULT_REPORTS,
    MAX_DEALS,
    Data,
    Deep,
    Jobs,
    JsonObject,
    Nodes,
    Reports,
    Site,
)
from pipeline._cli.pack_sizes import SIZES, pack_sizes
from pipeline._cli.report_folder import require_report_folder
from pipeline._cli.run_summary import close_run
from pipeline._dates import today
from pipeline._drawing.links import LOCAL_SITE

_NIGHT_DEALS = 1000
_MAX_MINUTES = 1_000_000
_Date = Annotated[
    datetime.datetime | None, typer.Option(**DATE, help="It picks the deals.", show_default="today")
]
_NightDeals = Annotated[
    int | None,
    typer.Option(
        min=1, max=MAX_DEALS, help="Grade this many deals.", show_default=f"{_NIGHT_DEALS:,}"
    ),
]
_PerLevel = Annotated[
    str | None, typer.Option(metavar="K", help=f"Add exactly this many to each pack: {SIZES}.")
]
_Minutes = Annotated[
    float | None, typer.Option(help="Stop after this long; the next run finishes the date first.")
]


def nightly(
    data: Data = DEFAULT_DATA,
    reports: Reports = DEFAULT_REPORTS,
    site: Site = LOCAL_SITE,
    date: _Date = None,
    deals: _NightDeals = None,
    per_level: _PerLevel = None,
    minutes: _Minutes = None,
    redeals: FolderRedeals = None,
    nodes: Nodes = None,
    deep: Deep = False,
    grader: FolderGrader = None,
    hint_command: HintCommand = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: JsonObject = False,
) -> None:
    """Add one date's deals to the packs. Published deals never move.

    The folder's own --redeals and --nodes apply. A date that is already published adds nothing.
    """
    if minutes is not None and not 0 < minutes <= _MAX_MINUTES:
        raise InputError(f"--minutes must be above 0 and at most {_MAX_MINUTES:,}, not {minutes}")
    deadline = None if minutes is None else time.monotonic() + 60 * minutes
    night = date.date() if date else today()
    sizes = pack_sizes(per_level, deals)
    require_report_folder(reports)
    with working_in(data, jobs, scheduler, deadline, hint=chosen_hint(hint_command)) as folder:
        from pipeline._factory import builds
        from pipeline._factory.packer import Size
        from pipeline._factory.settings import NamedSettings

        before = folder.read_manifest()
        wanted = NamedSettings(redeals, named_budget(nodes, deep), grader)
        size = Size(None if sizes else deals or _NIGHT_DEALS, sizes)
        finished = builds.nightly(folder, night, size, wanted)
        close_run(folder, before, reports, site, as_json, finished)
