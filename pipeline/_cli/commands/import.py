"""`crescent import`."""

from typing import Annotated

import typer

from pipeline._cli.hint_option import HintCommand, chosen_hint
from pipeline._cli.inputs import DealingOrder, DealsFile, SkipBad, TopFirst, load_deals
from pipeline._cli.long_runs import FolderGrader, FolderRedeals, Scheduler, named_budget, working_in
from pipeline._cli.options import DEFAULT_DATA, Data, Deep, Jobs, Json, Nodes
from pipeline._cli.text.imported_deals import print_imported
from pipeline._input import CardOrder

_Publish = Annotated[
    bool, typer.Option("--publish", help="Also append the clear won deals to their level's pack.")
]


def import_(
    file: DealsFile,
    data: Data = DEFAULT_DATA,
    publish: _Publish = False,
    skip_bad: SkipBad = False,
    top_first: TopFirst = False,
    dealing_order: DealingOrder = False,
    redeals: FolderRedeals = None,
    nodes: Nodes = None,
    deep: Deep = False,
    grader: FolderGrader = None,
    hint_command: HintCommand = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Grade your own deals into a data folder, keeping your name for each.

    They stay out of the packs unless you ask. The folder's own --redeals and --nodes apply.
    """
    deals = load_deals(file, skip_bad, CardOrder(top_first, dealing_order))
    with working_in(data, jobs, scheduler, hint=chosen_hint(hint_command)) as folder:
        from pipeline._factory.imports import import_deals
        from pipeline._factory.settings import NamedSettings

        wanted = NamedSettings(redeals, named_budget(nodes, deep), grader)
        results = import_deals(folder, deals, wanted, publish)
    print_imported(results, len(deals), data, as_json)
