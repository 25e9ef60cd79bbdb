"""`crescent solve`."""

from collections import Counter
from functools import partial
from typing import Annotated

import typer

from crescent_core.solver import DEFAULT_NODES, VERDICTS, Goal
from pipeline._catalog.lineup import Lineup
from pipeline._catalog.resolver import Resolver
from pipeline._cli.inputs import (
    DealingOrder,
    FileOrPysol,
    OwnRedeals,
    Pysol,
    SkipBad,
    TopFirst,
    choose_deals,
    require_legal_moves,
    with_moves,
)
from pipeline._cli.options import (
    DEFAULT_DATA,
    Data,
    Deep,
    Jobs,
    Json,
    Nodes,
    NumberOrder,
    node_budget,
)
from pipeline._cli.output import print_answers, tell_counts
from pipeline._cli.text.solver_answers import describe_solving
from pipeline._cli.workload import Workload
from pipeline._input import CardOrder


def solve(
    file: FileOrPysol = None,
    after: Annotated[
        str | None,
        typer.Option(
            metavar="MOVES",
            help="Solve from here; if it is lost, find where.",
            show_default="a saved game's own",
        ),
    ] = None,
    best: Annotated[
        Goal | None,
        typer.Option(help="Spend all the nodes on a win with the fewest of these."),
    ] = None,
    nodes: Nodes = None,
    deep: Deep = False,
    redeals: OwnRedeals = None,
    data: Data = DEFAULT_DATA,
    order: NumberOrder = None,
    pysol: Pysol = None,
    skip_bad: SkipBad = False,
    top_first: TopFirst = False,
    dealing_order: DealingOrder = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Solve deals, from the start or from the middle of a game."""
    cards, resolve = CardOrder(top_first, dealing_order), Resolver(data, Lineup(order=order))
    deals = choose_deals(
        file, pysol, redeals, skip_bad, cards, need_moves=after is None, resolve=resolve
    )
    deals = with_moves(deals, after)
    require_legal_moves(deals)
    from pipeline._midgame import solved

    budget = node_budget(nodes, deep)
    workload = Workload("Solving", jobs, slow=bool(best) or budget > DEFAULT_NODES)
    question = partial(solved, nodes=budget, midgame=after is not None, best=best)
    rows = print_answers(workload.ask_of_games(question, deals), as_json, describe_solving)
    tell_counts(Counter(row["verdict"] for row in rows), VERDICTS)
