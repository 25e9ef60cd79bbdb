"""`crescent build`."""

from typing import Annotated

import typer

from crescent_core.rules import DEFAULT_REDEALS
from pipeline._cli.hint_option import HintCommand, chosen_hint
from pipeline._cli.long_runs import (
    FolderGrader,
    Scheduler,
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
    JsonObject,
    Nodes,
    Redeals,
    Reports,
    Seed,
    Site,
    node_budget,
)
from pipeline._cli.pack_sizes import SIZES, pack_sizes
from pipeline._cli.report_folder import require_report_folder
from pipeline._cli.run_summary import close_run
from pipeline._drawing.links import LOCAL_SITE

_BUILD_DEALS = 3000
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
    str | None, typer.Option(metavar="K", help=f"Grade until each pack holds this many: {SIZES}.")
]
_Regenerate = Annotated[
    bool,
    typer.Option("--regenerate", help="Start the folder again; its packs are kept as an edition."),
]


def build(
    data: Data = DEFAULT_DATA,
    reports: Reports = DEFAULT_REPORTS,
    site: Site = LOCAL_SITE,
    seed: Seed = DEFAULT_SEED,
    deals: _BuildDeals = None,
    per_level: _PerLevel = None,
    redeals: Redeals = DEFAULT_REDEALS,
    nodes: Nodes = None,
    deep: Deep = False,
    grader: FolderGrader = None,
    hint_command: HintCommand = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    regenerate: _Regenerate = False,
    as_json: JsonObject = False,
) -> None:
    """Deal, solve and grade, then write the packs and the report.

    The same command continues a stopped run, and a larger size adds to a finished one.
    """
    sizes = pack_sizes(per_level, deals)
    require_report_folder(reports)
    with working_in(data, jobs, scheduler, hint=chosen_hint(hint_command)) as folder:
        from pipeline._factory import builds, regeneration
        from pipeline._factory.packer import Size
        from pipeline._factory.settings import NamedSettings

        size = Size(deals, sizes) if deals or sizes else None
        default = Size(_BUILD_DEALS, None)
        wanted = NamedSettings(redeals, node_budget(nodes, deep), grader)
        before = None if regenerate else folder.read_manifest()
        if regenerate:
            regeneration.regenerate(folder, seed, size or default, wanted)
        else:
            builds.build(folder, seed, size, wanted, default)
        close_run(folder, before, reports, site, as_json)
