"""`crescent solve`."""

from collections import Counter
from functools import partial
from typing import Annotated

import typer

from crescent_core.solver import DEFAULT_NODES, VERDICTS
from pipeline._cli.inputs import FileOrPysol, OwnRedeals, Pysol, SkipBad, choose_deals, legal_in_all
from pipeline._cli.options import Deep, Jobs, Json, Nodes, node_budget
from pipeline._cli.output import print_answers, tell_counts
from pipeline._cli.text.solutions import describe_answer, describe_midgame
from pipeline._cli.workload import Workload
from pipeline._input import read_moves


def solve(
    file: FileOrPysol = None,
    after: Annotated[
        str | None,
        typer.Option(metavar="MOVES", help="Solve from here; if it is lost, find where."),
    ] = None,
    nodes: Nodes = None,
    deep: Deep = False,
    redeals: OwnRedeals = None,
    pysol: Pysol = None,
    skip_bad: SkipBad = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Solve deals, from the start or from the middle of a game."""
    deals = choose_deals(file, pysol, redeals, skip_bad)
    moves = None if after is None else legal_in_all(read_moves(after), deals)
    from pipeline._answers.rows import solved, solved_after

    budget = node_budget(nodes, deep)
    workload = Workload("Solving", jobs, slow=budget > DEFAULT_NODES)
    if moves is None:
        question, describe = partial(solved, nodes=budget), describe_answer
    else:
        question, describe = partial(solved_after, nodes=budget, after=moves), describe_midgame
    rows = print_answers(workload.ask(question, deals), as_json, describe)
    tell_counts(Counter(row["verdict"] for row in rows), VERDICTS)
