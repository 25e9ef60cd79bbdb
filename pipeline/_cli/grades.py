"""The commands that grade deals, or tune what grades them, and store no deal."""

from collections import Counter, deque
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, get_args

from typer import Argument, Exit, Option

import pipeline
from crescent_core import deals as dealer
from crescent_core.errors import InputError
from pipeline._catalog.resolver import Resolver
from pipeline._grading.audit import Standing, audited, judge
from pipeline._grading.deals import GradedDeal, Row
from pipeline._grading.levels import LEVELS, MEDIUM, PROMISES
from pipeline._input import Deal
from pipeline._interface import kinds
from pipeline._interface.grading import chosen_hint, graded, grader_for, searchers
from pipeline._interface.sources import Source
from pipeline._jobs.progress import with_progress
from pipeline._messages import counted, printable, tell
from pipeline._store.guard import replacing_output, require_own_files

from .options import (
    DATA,
    REPORTS,
    Data,
    DealingOrder,
    DealsFile,
    Deep,
    FileOrDeal,
    HintCommand,
    Jobs,
    Json,
    LendingData,
    Nodes,
    Plain,
    Pysol,
    Redeals,
    Reports,
    Seed,
    SkipBad,
    TopFirst,
)
from .output import (
    CHECK_FAILED,
    answers,
    print_answers,
    print_json,
    print_lines,
    tell_counts,
    title,
)

_COMPARED_DEALS = 300
_STANDINGS = {"held": "is kept", "broken": "is broken", "unsure": "has too few deals to tell"}


def grade(
    file: FileOrDeal = None,
    hint_command: HintCommand = None,
    nodes: Nodes = None,
    deep: Deep = False,
    jobs: Jobs = None,
    skip_bad: SkipBad = False,
    redeals: Redeals = None,
    pysol: Pysol = None,
    top_first: TopFirst = False,
    dealing_order: DealingOrder = False,
    data: LendingData = None,
    json: Json = False,
) -> None:
    """Solve, play and grade deals, and store nothing.

    A grade is of the whole deal, whatever moves a link or a saved game holds. Levels go by the
    bands of --data, or of a folder `data` here, or else by the usual ones. With --data, a deal that
    states no limit of redeals gets that folder's.
    """
    usual, data = grader_for(data, None).redeals, data or DATA
    deals = Source(top_first, dealing_order, skip_bad, redeals, Resolver(data)).games(file, pysol)
    deals = [replace(deal, redeals=usual) if deal.redeals is None else deal for deal in deals]
    hint, limits = chosen_hint(hint_command), {deal.redeal_limit for deal in deals}
    graders = {limit: grader_for(data, limit, hint) for limit in limits}
    workers = searchers(jobs, nodes, deep)

    def question(deal: Deal) -> Row:
        row = graded(deal.board, graders[deal.redeal_limit], workers.nodes, hint)
        return {"pack": None, "position": None, **row}

    def describe(row: Row) -> list[str]:
        headline = row["verdict"]
        if row["level"]:
            unclear = "" if row["clear"] else " (unclear)"
            headline = f"{row['level']}{unclear}, difficulty {row['difficulty']:.1f}"
        return [headline, graders[row["redeals"]].explain(GradedDeal(**row))]

    rows = print_answers(answers("Grading", workers, question, deals), json, describe)
    counts = Counter(row["level"] or row["verdict"] for row in rows)
    tell_counts(counts, (*LEVELS, "unwinnable", "unknown"))


def audit(
    file: DealsFile,
    redeals: Redeals = None,
    hint_command: HintCommand = None,
    nodes: Nodes = None,
    deep: Deep = False,
    jobs: Jobs = None,
    skip_bad: SkipBad = False,
    top_first: TopFirst = False,
    dealing_order: DealingOrder = False,
    json: Json = False,
) -> None:
    """List the deals that break their claimed level's promise."""
    deals = Source(top_first, dealing_order, skip_bad, redeals).load(file, need_level=True)
    workers, hint = searchers(jobs, nodes, deep), chosen_hint(hint_command, fingerprinted=False)

    def question(deal: Deal) -> Row:
        return audited(deal.board, deal.redeal_limit, workers.nodes, hint)

    standings, hints_won_medium = Counter[Standing](), {}
    for deal, row in answers("Auditing", workers, question, deals):
        promise, reason = judge(str(deal.level), row["verdict"], row["hint_won"])
        standings[promise] += 1
        if deal.level == MEDIUM:  # A deal that is listed twice is no more evidence of a rate.
            hints_won_medium[row["id"], row["redeals"]] = row["hint_won"]
        if json:
            print_json({**row, "claimed": deal.level, "promise": promise, "reason": reason})
        elif reason:
            claim = f"{title(deal)} is called {deal.level}"
            print(f"{promise}: {printable(deal.place)}: {claim}, but {reason}")
    say = tell if json else print
    mediums, hint_wins = len(hints_won_medium), sum(hints_won_medium.values())
    counts = ", ".join(f"{standings[standing]:,} {standing}" for standing in get_args(Standing))
    say(f"Promises of {counted(len(deals), 'deal')}: {counts}.")
    if mediums:
        say(_describe_mediums_rate(mediums, hint_wins))
    if standings["broken"] or not PROMISES[MEDIUM].holds(mediums, hint_wins):
        raise Exit(CHECK_FAILED)


def compare(
    own_deals: Annotated[str | None, Argument(metavar="FILE", help="Your own deals.")] = None,
    seed: Seed = None,
    deals: Annotated[kinds.Count, Option(help="How many.", show_default="300")] = None,
    reports: Reports = REPORTS,
    skip_bad: SkipBad = False,
    top_first: TopFirst = False,
    dealing_order: DealingOrder = False,
    nodes: Nodes = None,
    deep: Deep = False,
    jobs: Jobs = None,
    json: Json = False,
) -> None:
    """Solve, play and grade the same deals under 3 and 4 redeals."""
    boards: Iterable[str]
    if own_deals is None:
        seed, count = 1 if seed is None else seed, deals or _COMPARED_DEALS
        boards = map(partial(dealer.deal, seed), range(1, count + 1))
    elif seed is None and deals is None:
        source = Source(top_first, dealing_order, skip_bad)
        boards = [deal.board for deal in source.load(own_deals, need_redeals=False)]
        count = len(boards)
    else:
        raise InputError("give either FILE or --seed and --deals, not both")
    from pipeline._report.comparison import Comparison, grade_under_both
    from pipeline._report.files import COMPARISON_MARKS, write_comparison
    from pipeline._report.headlines import describe_comparison

    require_own_files(reports, COMPARISON_MARKS, "--reports")
    workers = searchers(jobs, nodes, deep)
    comparison, measure = Comparison(), partial(grade_under_both, nodes=workers.nodes)
    with closing(workers.map("Comparing", measure, boards, count)) as results:
        for result in results:
            comparison.add(result)
            if json:
                print_json(result)
    figures = comparison.figures(seed, workers.nodes)
    (tell if json else print)(describe_comparison(figures))
    tell(f"Wrote {', '.join(map(str, write_comparison(figures, reports)))}")


def calibrate(
    data: Data = DATA,
    band: Annotated[
        list[str] | None,
        kinds.bands,
        Option(
            help="A level's difficulties; a new name adds a level. It may be repeated.",
            metavar="LEVEL=LOW..HIGH",
        ),
    ] = None,
    win: Annotated[
        list[str] | None,
        kinds.wins,
        Option(
            help="Set a level's band so that your players win this percentage; may be repeated.",
            metavar="LEVEL=PERCENT",
        ),
    ] = None,
    redeals: Redeals = None,
    plain: Plain = None,
    deals: Annotated[
        kinds.SampleSize, Option(help="Deals to learn from.", show_default="60,000")
    ] = None,
    refit: Annotated[
        kinds.Flag, Option("--refit", help="Fit the dealer's weights though it has some.")
    ] = False,
    seed: Annotated[kinds.Seed, Option(help="Another seed learns from other deals.")] = None,
    hint_command: HintCommand = None,
    jobs: Jobs = None,
) -> None:
    """Set the levels up for a redeal limit, a hint or bands of your own, in the data folder.

    It fits the dealer's weights if the limit has none, and tries whether each level can be filled.
    """
    result = pipeline.calibrate(
        data,
        band=band,
        win=win,
        redeals=redeals,
        plain=plain,
        deals=deals,
        refit=refit,
        seed=seed,
        hint_command=hint_command,
        jobs=jobs,
        verbose=True,
    )
    print_lines(result["levels"])
    if result["in_force"]:
        print("This holds from the next build or night. Nothing that is published moves.")
    else:
        print("This is for another limit or hint than the folder's: a new edition takes it up.")


def train(
    out: Annotated[Path, kinds.path, Option(help="File for the weights.", dir_okay=False)] = Path(
        "weights.npz"
    ),
    seed: Annotated[int, kinds.seed, Option(help="Seed of the self-play.")] = 1,
    batches: Annotated[int, kinds.whole(1, 100_000), Option(help="Batches of 200 games.")] = 800,
) -> None:
    """Train the solver's evaluation by self-play. The defaults give the shipped weights."""
    from crescent_core import training

    # Opened first, so that a path that cannot be written is refused before the work.
    with replacing_output(out, "weights") as temporary:
        temporary.touch()
        checkpoints = with_progress("Training", training.train(seed, batches), batches, "batches")
        (latest,) = deque(checkpoints, maxlen=1)
        trained = training.weights_to_bytes(latest.weights)
        temporary.write_bytes(trained)
    same = trained == training.weights_to_bytes(training.shipped_weights())
    print(f"The last batch won {latest.win_rate:.0%} of its games.")
    print(f"Written to {out}: {'the same as' if same else 'not'} the shipped weights.")


def _describe_mediums_rate(deals: int, hint_wins: int) -> str:
    promise = PROMISES[MEDIUM]
    low, high = promise.hint_rate
    finding = "within chance of" if promise.holds(deals, hint_wins) else "too far to be chance from"
    standing = _STANDINGS[promise.standing(deals, hint_wins)]
    return (
        f"{promise.title}'s rate {standing}: hints alone win {hint_wins:,} of "
        f"{counted(deals, 'deal')} ({hint_wins / deals:.0%}), {finding} {low:.0%} to {high:.0%}."
    )
