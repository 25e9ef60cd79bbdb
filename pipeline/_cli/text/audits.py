"""What `audit` found."""

from collections.abc import Iterator
from typing import get_args

from pipeline._cli.output import title
from pipeline._grading.audit import Audit, Rate, Standing
from pipeline._grading.levels import PROMISES
from pipeline._input import Deal
from pipeline._messages import counted, printable

_STANDINGS = {"held": "is kept", "broken": "is broken", "unsure": "has too few deals to tell"}


def breach_line(deal: Deal, promise: Standing, reason: str) -> str:
    return f"{promise}: {printable(deal.place)}: {title(deal)} is called {deal.level}, but {reason}"


def audit_lines(audit: Audit) -> Iterator[str]:
    standings = audit.standings
    counts = ", ".join(f"{standings[standing]:,} {standing}" for standing in get_args(Standing))
    yield f"Promises of {counted(standings.total(), 'deal')}: {counts}."
    yield from map(_rate_line, audit.rates)


def _rate_line(rate: Rate) -> str:
    promise = PROMISES[rate.level]
    low, high = promise.hint_rate
    finding = "within chance of" if rate.holds else "too far to be chance from"
    standing = _STANDINGS[promise.standing(rate.deals, rate.hint_wins)]
    return (
        f"{promise.title}'s rate {standing}: hints alone win "
        f"{rate.hint_wins:,} of {counted(rate.deals, 'deal')} ({rate.hint_wins / rate.deals:.0%}), "
        f"{finding} {low:.0%} to {high:.0%}."
    )
