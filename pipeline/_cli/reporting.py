"""`crescent report` and `crescent compare`."""

from collections.abc import Iterable
from contextlib import closing
from functools import partial
from typing import Annotated

import typer

from crescent_core.deals import deal
from crescent_core.errors import InputError
from crescent_core.solver import DEFAULT_NODES
from pipeline._messages import printable, tell

from .answering import Batch
from .inputs import SkipBad, load_deals
from .options import (
    DEFAULT_DATA,
    DEFAULT_REPORTS,
    DEFAULT_SEED,
    MAX_DEALS,
    Data,
    Deep,
    Jobs,
    Json,
    Nodes,
    Reports,
    SeedIfGiven,
    node_budget,
)
from .printing import print_json
from .report_folder import require_report_folder

commands = typer.Typer()

_DEFAULT_DEALS = 300


@commands.command()
def report(
    data: Data = DEFAULT_DATA, reports: Reports = DEFAULT_REPORTS, as_json: Json = False
) -> None:
    """Rebuild the difficulty report from stored deals."""
    from pipeline._report import write_report
    from pipeline._report.report_files import PAGE_FILE
    from pipeline._report.text import describe_report

    require_report_folder(reports)
    summary = write_report(data, reports)
    if as_json:
        print_json(summary)
    else:
        print(describe_report(summary))
        print(f"Report: {printable(str(reports / PAGE_FILE))}")


@commands.command()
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
    skip_bad: SkipBad = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Solve and play the same deals under 3 and 4 redeals."""
    boards: Iterable[str]
    if file is None:
        seed, count = DEFAULT_SEED if seed is None else seed, deals or _DEFAULT_DEALS
        boards = map(partial(deal, seed), range(1, count + 1))
    elif seed is None and deals is None:
        boards = [found.board for found in load_deals(file, skip_bad)]
        count = len(boards)
    else:
        raise InputError("give either FILE or --seed and --deals, not both")
    require_report_folder(reports)

    from pipeline._report.comparison import Comparison, measure_both
    from pipeline._report.report_files import write_comparison
    from pipeline._report.text import describe_comparison

    comparison = Comparison(seed, node_budget(nodes, deep))
    measure = partial(measure_both, nodes=comparison.nodes)
    batch = Batch("Comparing", jobs, slow=comparison.nodes > DEFAULT_NODES)
    with closing(batch.map(measure, boards, count)) as results:
        for result in results:
            comparison.add(result)
            if as_json:
                print_json(result)
    figures = comparison.figures()
    (tell if as_json else print)(describe_comparison(figures))
    tell(f"Wrote {', '.join(map(str, write_comparison(figures, reports)))}")
