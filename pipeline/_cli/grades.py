"""The commands that grade deals, or tune what grades them, and store no deal."""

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
from pipeline._grading.deals import GradedDeal, Row
from pipeline._grading.levels import LEVELS, PROMISES
from pipeline._grading.measurements import Hint
from pipeline._input import Deal
from pipeline._interface import chosen_hint, graded, grader_for, working_in
from pipeline._jobs.progress import Progress
from pipeline._messages import counted, printable, tell
from pipeline._options import DEFAULT_DATA, DEFAULT_REPORTS, DEFAULT_SEED
from pipeline._store.guard import replacing_output, require_own_files

from . import inputs
from .inputs import DealsFile, FileOrDeal, Reader, Source
from .options import COMPARED_DEALS, Effort
from .output import CHECK_FAILED, answers, print_answers, print_json, tell_counts, title

if TYPE_CHECKING:
    from pipeline._grading.grader import Grader

_CALIBRATION_SEED = 7_000_000_000_001
_STANDINGS = {"held": "is kept", "broken": "is broken", "unsure": "has too few deals to tell"}


def grade(
    file: FileOrDeal = None,
    *,
    hint_command: str | None = None,
    effort: Effort,
    skip_bad: bool = False,
    source: Source,
    as_json: bool = False,
) -> None:
    """Solve, play and grade deals, and store nothing.

    If --data has a calibration of its own, that is used.
    """
    deals = source.deals(file, skip_bad)
    if begun := next((deal for deal in deals if deal.moves), None):
        tell(f"{begun.place}: a grade is of the whole deal, so the moves are not used here")
    hint = chosen_hint(hint_command)
    graders = {
        limit: grader_for(source.data, limit, hint)
        for limit in sorted({deal.redeal_limit for deal in deals})
    }

    def describe(row: Row) -> list[str]:
        headline = row["verdict"]
        if row["level"]:
            unclear = " (unclear)" if row.get("clear") is False else ""
            headline = f"{row['level']}{unclear}, difficulty {row['difficulty']:.1f}"
        return [headline, graders[row["redeals"]].explain(GradedDeal(**row))]

    question = partial(_graded, graders, effort.budget, hint)
    rows = print_answers(answers(effort.workload("Grading"), question, deals), as_json, describe)
    counts = Counter(row["level"] or row["verdict"] for row in rows)
    tell_counts(counts, (*LEVELS, "unwinnable", "unknown"))


def audit(
    file: DealsFile,
    *,
    redeals: int | None = None,
    hint_command: str | None = None,
    effort: Effort,
    skip_bad: bool = False,
    reader: Reader,
    as_json: bool = False,
) -> None:
    """List the deals that break their claimed level's promise."""
    deals = reader.load(file, skip_bad, need_level=True, need_redeals=redeals is None)
    deals = inputs.with_redeals(deals, redeals)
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
    skip_bad: bool = False,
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
        boards = inputs.boards_alone(reader.load(file, skip_bad))
        count = len(boards)
    else:
        raise InputError("give either FILE or --seed and --deals, not both")
    from pipeline._report.comparison import Comparison, grade_under_both, graders_for_both
    from pipeline._report.files import COMPARISON_MARKS, write_comparison
    from pipeline._report.headlines import describe_comparison

    require_own_files(reports, COMPARISON_MARKS, "--reports")
    graders, budget = graders_for_both(), effort.budget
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


def calibrate(
    data: Path = DEFAULT_DATA,
    redeals: int | None = None,
    plain: bool | None = None,
    deals: int | None = None,
    band: dict[str, tuple[float, float]] | None = None,
    win: dict[str, float] | None = None,
    refit: bool = False,
    seed: int = _CALIBRATION_SEED,
    hint_command: str | None = None,
    jobs: int | None = None,
) -> None:
    """Set the levels up for a redeal limit, a hint or bands of your own, in the data folder.

    It fits the dealer's weights if the limit has none, and tries whether each level can be filled.
    """
    from pipeline._factory import calibrating

    with working_in(data, hint_command, jobs, None) as run:
        sample = calibrating.sample_for(run)._replace(seed=seed, deals=deals)
        named = calibrating.Rules(redeals, None, plain)
        grader = calibrating.calibrate(run, named, sample, band or {}, refit, win or {})
    print("\n".join(grader.describe_levels()))
    if grader == run.folder.grader:
        print("This holds from the next build or night. Nothing that is published moves.")
    else:
        print("This is for another limit or hint than the folder's: a new edition takes it up.")


def train(out: Path = Path("weights.npz"), seed: int = 1, batches: int = 800) -> None:
    """Train the solver's evaluation by self-play. The defaults give the shipped weights."""
    from crescent_core import training

    games = batches * training.GAMES_A_BATCH
    # Opened first, so that a path that cannot be written is refused before the work.
    with replacing_output(out, "weights") as temporary, Progress("Training", games) as progress:
        temporary.touch()
        for checkpoint in training.train(seed, batches):
            progress.advance(training.GAMES_A_BATCH)
            latest = checkpoint
        trained = training.weights_to_bytes(latest.weights)
        temporary.write_bytes(trained)
    same = trained == training.weights_to_bytes(training.shipped_weights())
    print(f"The last batch won {latest.win_rate:.0%} of its games.")
    print(f"Written to {out}: {'the same as' if same else 'not'} the shipped weights.")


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
