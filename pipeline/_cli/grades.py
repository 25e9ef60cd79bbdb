"""The commands that grade deals and store none of them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from crescent_core import deals as dealer
from crescent_core.errors import InputError
from pipeline._grading.audit import Audit, Rate, Standing, audited
from pipeline._grading.columns import Row
from pipeline._grading.levels import LEVELS, PROMISES
from pipeline._grading.measurements import Hint
from pipeline._input import Deal
from pipeline._interface import chosen_hint, graded
from pipeline._messages import counted, printable, tell
from pipeline._options import DEFAULT_REPORTS, DEFAULT_SEED
from pipeline._site_hint.identity import fingerprint_of
from pipeline._store.guard import require_own_files

from .inputs import (
    DealsFile,
    FileOrDeal,
    OwnRedeals,
    Reader,
    SkipBad,
    Source,
    boards_alone,
    with_redeals,
)
from .options import COMPARED_DEALS, Effort
from .output import CHECK_FAILED, answers, print_answers, print_json, tell_counts, title

if TYPE_CHECKING:
    from pipeline._grading.grader import Grader

_STANDINGS = {"held": "is kept", "broken": "is broken", "unsure": "has too few deals to tell"}


def grade(
    file: FileOrDeal = None,
    *,
    grader: int | None = None,
    hint_command: str | None = None,
    effort: Effort,
    skip_bad: SkipBad = False,
    source: Source,
    as_json: bool = False,
) -> None:
    """Solve, play and grade deals, and store nothing.

    If --data has a calibration of its own, that is used.
    """
    from pipeline._grading.calibration import load_or_borrow_grader

    deals = source.deals(file, skip_bad)
    if begun := next((deal for deal in deals if deal.moves), None):
        tell(f"{begun.place}: a grade is of the whole deal, so the moves are not used here")
    hint = chosen_hint(hint_command)
    graders = {
        limit: load_or_borrow_grader(limit, source.data, grader, fingerprint_of(hint))
        for limit in sorted({deal.redeal_limit for deal in deals})
    }

    def describe(row: Row) -> list[str]:
        headline = row["verdict"]
        if row["level"]:
            unclear = " (unclear)" if row.get("clear") is False else ""
            headline = f"{row['level']}{unclear}, difficulty {row['difficulty']:.1f}"
        return [headline, graders[row["redeals"]].explain(row)]

    question = partial(_graded, graders, effort.budget, hint)
    rows = print_answers(answers(effort.workload("Grading"), question, deals), as_json, describe)
    counts = Counter(row["level"] or row["verdict"] for row in rows)
    tell_counts(counts, (*LEVELS, "unwinnable", "unknown"))


def audit(
    file: DealsFile,
    *,
    redeals: OwnRedeals = None,
    hint_command: str | None = None,
    effort: Effort,
    skip_bad: SkipBad = False,
    reader: Reader,
    as_json: bool = False,
) -> None:
    """List the deals that break their claimed level's promise."""
    deals = with_redeals(reader.load(file, skip_bad, need_level=True), redeals)
    question = partial(_audited, effort.budget, chosen_hint(hint_command, fingerprinted=False))
    findings = Audit()
    for deal, row in answers(effort.workload("Auditing"), question, deals):
        promise, reason = findings.add(str(deal.level), row)
        if as_json:
            print_json({**row, "claimed": deal.level, "promise": promise, "reason": reason})
        elif reason:
            claim = f"{title(deal)} is called {deal.level}"
            print(f"{promise}: {printable(deal.place)}: {claim}, but {reason}")
    (tell if as_json else print)("\n".join(_audit_lines(findings)))
    if not findings.passed:
        raise typer.Exit(CHECK_FAILED)


def compare(
    file: Annotated[str | None, typer.Argument(metavar="FILE", help="Your own deals.")] = None,
    *,
    seed: int | None = None,
    deals: int | None = None,
    reports: Path = DEFAULT_REPORTS,
    grader: int | None = None,
    skip_bad: SkipBad = False,
    reader: Reader,
    effort: Effort,
    as_json: bool = False,
) -> None:
    """Solve, play and grade the same deals under 3 and 4 redeals."""
    boards: Iterable[str]
    if file is None:
        seed, count = DEFAULT_SEED if seed is None else seed, deals or COMPARED_DEALS
        boards = map(partial(dealer.deal, seed), range(1, count + 1))
    elif seed is None and deals is None:
        boards = boards_alone(reader.load(file, skip_bad))
        count = len(boards)
    else:
        raise InputError("give either FILE or --seed and --deals, not both")
    from pipeline._report.files import COMPARISON_MARKS

    require_own_files(reports, COMPARISON_MARKS, "--reports")

    from pipeline._report.comparison import Comparison, grade_under_both, graders_for_both
    from pipeline._report.files import write_comparison
    from pipeline._report.headlines import describe_comparison

    graders, budget = graders_for_both(grader), effort.budget
    comparison = Comparison(seed, budget, graders)
    measure = partial(grade_under_both, graders=graders, nodes=budget)
    with closing(effort.workload("Comparing").map(measure, boards, count)) as results:
        for result in results:
            comparison.add(result)
            if as_json:
                print_json(result)
    figures = comparison.figures()
    (tell if as_json else print)(describe_comparison(figures))
    tell(f"Wrote {', '.join(map(str, write_comparison(figures, reports)))}")


def _graded(graders: "dict[int, Grader]", nodes: int, hint: Hint, deal: Deal) -> Row:
    row = graded(deal.board, graders[deal.redeal_limit], nodes, hint)
    return {"pack": None, "position": None, **row}


def _audited(nodes: int, hint: Hint, deal: Deal) -> Row:
    return audited(deal.board, deal.redeal_limit, nodes, hint)


def _audit_lines(audit: Audit) -> Iterator[str]:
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
