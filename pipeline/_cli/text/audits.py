"""What `audit` found."""

from collections.abc import Iterator
from typing import get_args

from pipeline._answers.audit import Audit, Standing
from pipeline._cli.output import title
from pipeline._grading.levels import PROMISES
from pipeline._input import Deal
from pipeline._messages import printable
from pipeline._phrases import counted


def breach_line(deal: Deal, promise: Standing, reason: str) -> str:
    return f"{promise}: {printable(deal.place)}: {title(deal)} is called {deal.level}, but {reason}"


def audit_lines(audit: Audit) -> Iterator[str]:
    standings = audit.standings
    counts = ", ".join(f"{standings[standing]:,} {standing}" for standing in get_args(Standing))
    yield f"Promises of {counted(standings.total(), 'deal')}: {counts}."
    if audit.medium_deals:
        yield _medium_rate(audit.medium_deals, audit.medium_hint_wins, audit.rate_holds)


def _medium_rate(deals: int, hint_wins: int, holds: bool) -> str:
    low, high = PROMISES["medium"].hint_rate
    finding = "within chance of" if holds else "too far to be chance from"
    return (
        f"Medium's rate is {'kept' if holds else 'broken'}: hints alone win {hint_wins:,} of "
        f"{counted(deals, 'deal')} ({hint_wins / deals:.0%}), {finding} {low:.0%} to {high:.0%}."
    )
