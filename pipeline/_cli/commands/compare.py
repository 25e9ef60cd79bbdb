"""`crescent compare`."""

from collections.abc import Iterable
from contextlib import closing
from functools import partial
from typing import Annotated

import typer

from crescent_core.deals import deal
from crescent_core.errors import InputError
from crescent_core.solver import DEFAULT_NODES
from pipeline._cli.inputs import DealingOrder, SkipBad, TopFirst, boards_alone, load_deals
from pipeline._cli.options import (
    DEFAULT_REPORTS,
    DEFAULT_SEED,
    MAX_DEALS,
    Deep,
    Jobs,
    Json,
    Nodes,
    Reports,
    SeedIfGiven,
    node_budget,
)
from pipeline._cli.output import print_json
from pipeline._cli.report_folder import require_report_folder
from pipeline._cli.workload import Workload
from pipeline._input import CardOrder
from pipeline._messages import tell

_DEFAULT_DEALS = 300


def compare(
    file: Annotated[
        str | None, typer.Argument(metavar="FILE", help="Your own deals, instead of a seed's.")
    ] = None,
    seed: SeedIfGiven = None,
    deals: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_DEALS, help="How many.", show_default=str(_DEFAULT_DEALS)),
    ] = None,
    reports: Reports = DEFAULT_REPORTS,
    nodes: Nodes = None,
    deep: Deep = False,
    grader: Annotated[
        int | None,
        typer.Option(
            min=1, help="The grader's version; 1 has no crowd.", show_default="the newest"
        ),
    ] = None,
    skip_bad: SkipBad = False,
    top_first: TopFirst = False,
    dealing_order: DealingOrder = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Solve, play and grade the same deals under 3 and 4 redeals."""
    boards: Iterable[str]
    if file is None:
        seed, count = DEFAULT_SEED if seed is None else seed, deals or _DEFAULT_DEALS
        boards = map(partial(deal, seed), range(1, count + 1))
    elif seed is None and deals is None:
        boards = boards_alone(load_deals(file, skip_bad, CardOrder(top_first, dealing_order)))
        count = len(boards)
    else:
        raise InputError("give either FILE or --seed and --deals, not both")
    require_report_folder(reports)

    from pipeline._report.comparison import Comparison, grade_under_both, graders_for_both
    from pipeline._report.files import write_comparison
    from pipeline._report.headlines import describe_comparison

    graders, budget = graders_for_both(grader), node_budget(nodes, deep)
    comparison = Comparison(seed, budget, graders)
    measure = partial(grade_under_both, graders=graders, nodes=budget)
    workload = Workload("Comparing", jobs, slow=budget > DEFAULT_NODES)
    with closing(workload.map(measure, boards, count)) as results:
        for result in results:
            comparison.add(result)
            if as_json:
                print_json(result)
    figures = comparison.figures()
    (tell if as_json else print)(describe_comparison(figures))
    tell(f"Wrote {', '.join(map(str, write_comparison(figures, reports)))}")
