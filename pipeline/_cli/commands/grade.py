"""`crescent grade`."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from crescent_core.solver import DEFAULT_NODES
from pipeline._catalog.lineup import Lineup
from pipeline._catalog.resolver import Resolver
from pipeline._cli.hint_option import HintCommand, chosen_hint
from pipeline._cli.inputs import (
    DealingOrder,
    FileOrPysol,
    OwnRedeals,
    Pysol,
    SkipBad,
    TopFirst,
    choose_deals,
)
from pipeline._cli.options import DEFAULT_DATA, Deep, Jobs, Json, Nodes, NumberOrder, node_budget
from pipeline._cli.output import print_answers, tell_counts
from pipeline._cli.workload import Workload
from pipeline._grading.columns import Row
from pipeline._grading.levels import LEVELS
from pipeline._input import CardOrder
from pipeline._messages import tell
from pipeline._site_hint.identity import fingerprint_of


def grade(
    file: FileOrPysol = None,
    nodes: Nodes = None,
    deep: Deep = False,
    redeals: OwnRedeals = None,
    hint_command: HintCommand = None,
    data: Annotated[
        Path,
        typer.Option(
            file_okay=False, help="Folder of stored deals. Its own calibration, if any, is used."
        ),
    ] = DEFAULT_DATA,
    grader: Annotated[
        int | None, typer.Option(help="1 gives the first release's grades.", show_default="newest")
    ] = None,
    order: NumberOrder = None,
    pysol: Pysol = None,
    skip_bad: SkipBad = False,
    top_first: TopFirst = False,
    dealing_order: DealingOrder = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Solve, play and grade deals, and store nothing."""
    from pipeline._grading.calibration import load_or_borrow_grader

    cards = CardOrder(top_first, dealing_order)
    deals = choose_deals(
        file, pysol, redeals, skip_bad, cards, resolve=Resolver(data, Lineup(order=order))
    )
    if begun := next((deal for deal in deals if deal.moves), None):
        tell(f"{begun.place}: a grade is of the whole deal, so the moves are not used here")
    limits = sorted({deal.redeal_limit for deal in deals})
    hint = chosen_hint(hint_command)
    graders = {
        limit: load_or_borrow_grader(limit, data, grader, fingerprint_of(hint)) for limit in limits
    }
    from pipeline._cli.rows import graded

    def describe(row: Row) -> list[str]:
        headline = row["verdict"]
        if row["level"]:
            unclear = " (unclear)" if row.get("clear") is False else ""
            headline = f"{row['level']}{unclear}, difficulty {row['difficulty']:.1f}"
        return [headline, graders[row["redeals"]].explain(row)]

    budget = node_budget(nodes, deep)
    question = partial(graded, nodes=budget, graders=graders, hint=hint)
    answers = Workload("Grading", jobs, slow=budget > DEFAULT_NODES).ask(question, deals)
    rows = print_answers(answers, as_json, describe)
    counts = Counter(row["level"] or row["verdict"] for row in rows)
    tell_counts(counts, (*LEVELS, "unwinnable", "unknown"))
