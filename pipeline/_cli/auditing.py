"""The `audit` command."""

from collections import Counter
from functools import partial
from typing import get_args

import typer

from crescent_core.solver import DEFAULT_NODES
from pipeline._answers.audit import Standing, judge
from pipeline._grading.promises import MEDIUM_HINT_RATE, hint_promise_holds
from pipeline._messages import printable, tell
from pipeline._phrases import counted

from .answering import Batch, title
from .failures import CHECK_FAILED
from .inputs import DealsFile, OwnRedeals, SkipBad, load_deals, with_redeals
from .options import Deep, Jobs, Json, Nodes, node_budget
from .printing import print_json

commands = typer.Typer()


@commands.command()
def audit(
    file: DealsFile,
    nodes: Nodes = None,
    deep: Deep = False,
    redeals: OwnRedeals = None,
    skip_bad: SkipBad = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """List the deals that break their claimed level's promise."""
    deals = with_redeals(load_deals(file, skip_bad, need_level=True), redeals)
    from pipeline._answers.rows import audited

    budget = node_budget(nodes, deep)
    batch = Batch("Auditing", jobs, slow=budget > DEFAULT_NODES)
    standings: Counter[str] = Counter()
    # By deal, since one that is listed twice is no more evidence of the rate.
    medium_hint_wins: dict[tuple[str, int], bool] = {}
    for deal, row in batch.ask(partial(audited, nodes=budget), deals):
        promise, reason = judge(str(deal.level), row["verdict"], row["hint_won"])
        standings[promise] += 1
        if deal.level == "medium":
            medium_hint_wins[row["id"], row["redeals"]] = row["hint_won"]
        if as_json:
            print_json({**row, "claimed": deal.level, "promise": promise, "reason": reason})
        elif reason:
            place = printable(deal.place)
            print(f"{promise}: {place}: {title(deal)} is called {deal.level}, but {reason}")

    say = tell if as_json else print
    counts = ", ".join(f"{standings[standing]:,} {standing}" for standing in get_args(Standing))
    say(f"Promises of {counted(len(deals), 'deal')}: {counts}.")
    medium, hint_wins = len(medium_hint_wins), sum(medium_hint_wins.values())
    rate_holds = hint_promise_holds("medium", medium, hint_wins)
    if medium:
        say(_medium_rate(medium, hint_wins, rate_holds))
    if standings["broken"] or not rate_holds:
        raise typer.Exit(CHECK_FAILED)


def _medium_rate(deals: int, hint_wins: int, holds: bool) -> str:
    low, high = MEDIUM_HINT_RATE
    finding = "within chance of" if holds else "too far to be chance from"
    return (
        f"Medium's rate is {'kept' if holds else 'broken'}: hints alone win {hint_wins:,} of "
        f"{counted(deals, 'deal')} ({hint_wins / deals:.0%}), {finding} {low:.0%} to {high:.0%}."
    )
