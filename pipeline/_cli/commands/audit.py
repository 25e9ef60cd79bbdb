"""`crescent audit`."""

from functools import partial

import typer

from crescent_core.solver import DEFAULT_NODES
from pipeline._cli.failures import CHECK_FAILED
from pipeline._cli.hint_option import HintCommand, chosen_hint
from pipeline._cli.inputs import (
    DealingOrder,
    DealsFile,
    OwnRedeals,
    SkipBad,
    TopFirst,
    load_deals,
    with_redeals,
)
from pipeline._cli.options import Deep, Jobs, Json, Nodes, node_budget
from pipeline._cli.output import print_json
from pipeline._cli.text.audits import audit_lines, breach_line
from pipeline._cli.workload import Workload
from pipeline._grading.audit import Audit
from pipeline._input import CardOrder
from pipeline._messages import tell


def audit(
    file: DealsFile,
    nodes: Nodes = None,
    deep: Deep = False,
    redeals: OwnRedeals = None,
    hint_command: HintCommand = None,
    skip_bad: SkipBad = False,
    top_first: TopFirst = False,
    dealing_order: DealingOrder = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """List the deals that break their claimed level's promise."""
    deals = with_redeals(
        load_deals(file, skip_bad, CardOrder(top_first, dealing_order), need_level=True), redeals
    )
    from pipeline._grading.audit import audited

    budget = node_budget(nodes, deep)
    workload = Workload("Auditing", jobs, slow=budget > DEFAULT_NODES)
    hint, findings = chosen_hint(hint_command, fingerprinted=False), Audit()
    for deal, row in workload.ask(partial(audited, nodes=budget, hint=hint), deals):
        promise, reason = findings.add(str(deal.level), row)
        if as_json:
            print_json({**row, "claimed": deal.level, "promise": promise, "reason": reason})
        elif reason:
            print(breach_line(deal, promise, reason))
    (tell if as_json else print)("\n".join(audit_lines(findings)))
    if not findings.passed:
        raise typer.Exit(CHECK_FAILED)
