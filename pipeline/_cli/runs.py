"""The commands that write a data folder's packs, and its report."""

from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

import pipeline
from pipeline._drawing.links import LOCAL_SITE
from pipeline._grading.deals import Row
from pipeline._interface import kinds
from pipeline._interface.grading import named_budget
from pipeline._interface.kinds import Count, Flag
from pipeline._interface.making import close_run, require_report_folder, working_in
from pipeline._interface.sources import Source
from pipeline._messages import counted, printable, tell

from .options import (
    DATA,
    REPORTS,
    Data,
    DealingOrder,
    DealsFile,
    Deep,
    HintCommand,
    Jobs,
    Json,
    Nodes,
    Plain,
    Redeals,
    Reports,
    Scheduler,
    Seed,
    Site,
    SkipBad,
    TopFirst,
)
from .output import answer, place_of, print_json, print_lines

if TYPE_CHECKING:
    from pipeline._factory.imports import Imported

PerLevel = Annotated[
    str | None,
    kinds.sizes,
    Option(
        help="The size to which a build fills each level, or what a night adds to it: a number, "
        "or one for each level as in hard=300,easy=50.",
        metavar="K",
    ),
]


def build(
    ctx: Context,
    data: Data = DATA,
    reports: Reports = REPORTS,
    seed: Seed = None,
    deals: Annotated[
        Count, Option(help="Grade this many.", show_default="the folder's own size, or 3,000")
    ] = None,
    per_level: PerLevel = None,
    redeals: Redeals = None,
    plain: Plain = None,
    regenerate: Annotated[
        Flag, Option("--regenerate", help="Start again; the packs are kept as an edition.")
    ] = False,
    nodes: Nodes = None,
    deep: Deep = False,
    hint_command: HintCommand = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    site: Site = LOCAL_SITE,
    json: Json = False,
) -> None:
    """Deal, solve and grade, then write the packs and the report.

    Easy, Medium and Hard get deals aimed at their difficulty, and Any gets plain shuffles.
    The same command continues a stopped run, and a larger size adds to a finished one.
    """
    result = pipeline.build(
        data,
        reports,
        seed=seed,
        deals=deals,
        per_level=per_level,
        redeals=redeals,
        plain=plain,
        regenerate=regenerate,
        nodes=nodes,
        deep=deep,
        hint_command=hint_command,
        jobs=jobs,
        scheduler=scheduler,
        site=site,
        config=ctx.obj,
        verbose=True,
    )
    _print_run(result, json)


def nightly(
    ctx: Context,
    data: Data = DATA,
    reports: Reports = REPORTS,
    date: Annotated[
        str | None,
        kinds.day,
        Option(help="It picks the deals.", show_default="today", metavar="YYYY-MM-DD"),
    ] = None,
    deals: Annotated[Count, Option(help="Grade this many.", show_default="1,000")] = None,
    per_level: PerLevel = None,
    daily: Annotated[
        kinds.Text,
        Option(help="Also add a new deal of each level to this collection.", metavar="NAME"),
    ] = None,
    minutes: Annotated[
        kinds.Minutes, Option(help="Stop after this long; the next run finishes the date.")
    ] = None,
    redeals: Redeals = None,
    nodes: Nodes = None,
    deep: Deep = False,
    hint_command: HintCommand = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    site: Site = LOCAL_SITE,
    json: Json = False,
) -> None:
    """Add one date's deals to the packs. Published deals never move.

    The folder's own --redeals and --nodes apply. A date that is already published adds nothing.
    """
    result = pipeline.nightly(
        data,
        reports,
        date=date,
        deals=deals,
        per_level=per_level,
        daily=daily,
        minutes=minutes,
        redeals=redeals,
        nodes=nodes,
        deep=deep,
        hint_command=hint_command,
        jobs=jobs,
        scheduler=scheduler,
        site=site,
        config=ctx.obj,
        verbose=True,
    )
    _print_run(result, json)


def import_(
    file: DealsFile,
    data: Data = DATA,
    publish: Annotated[
        Flag, Option("--publish", help="Also append the clear won deals to their packs.")
    ] = False,
    skip_bad: SkipBad = False,
    top_first: TopFirst = False,
    dealing_order: DealingOrder = False,
    redeals: Redeals = None,
    nodes: Nodes = None,
    deep: Deep = False,
    hint_command: HintCommand = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Grade your own deals into a data folder, keeping your name for each.

    They stay out of the packs unless you ask. The folder's own --redeals and --nodes apply.
    """
    deals = Source(top_first, dealing_order, skip_bad, redeals).load(file)
    from pipeline._factory.calibrating import Rules
    from pipeline._factory.imports import import_deals

    with working_in(data, hint_command, jobs, scheduler) as run:
        results = import_deals(run, deals, Rules(redeals, named_budget(nodes, deep)), publish)
    for result in results:
        _print_imported(result, json)
    duplicates = sum(bool(result.duplicate) for result in results)
    imported = counted(len(deals) - duplicates, "deal")
    tell(f"Imported {imported} into {data}, skipped {counted(duplicates, 'duplicate')}.")


def regrade(
    data: Data = DATA,
    reports: Reports = REPORTS,
    hint_command: HintCommand = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    site: Site = LOCAL_SITE,
) -> None:
    """Sort the stored deals into a new edition of the packs.

    It applies the present bands, measures an earlier grader's deals again, and refills the packs.
    It moves the folder to the --hint-command given, or with an empty one to Crescent's hint.
    Levels and positions may change; the old edition is kept.
    """
    from pipeline._factory import editions

    require_report_folder(reports, data)
    with working_in(data, hint_command, jobs, scheduler, create=False) as run:
        is_new = editions.regrade(run)
    if is_new:
        _print_run(close_run(run, 0, reports, site), as_json=False)


def report(
    data: Data = DATA, reports: Reports = REPORTS, site: Site = LOCAL_SITE, json: Json = False
) -> None:
    """Rebuild the difficulty report from stored deals."""
    from pipeline._report.files import PAGE_FILE
    from pipeline._report.headlines import describe_report

    summary = pipeline.report(data, reports, site=site, verbose=True)
    page = printable(str(reports / PAGE_FILE))
    answer(summary, f"{describe_report(summary)}\nReport: {page}", json)


def _print_run(result: Row, as_json: bool) -> None:
    from pipeline._report.headlines import run_lines

    if as_json:
        print_json(result)
    elif result["report"]:
        print_lines(run_lines(result))


def _print_imported(result: "Imported", as_json: bool) -> None:
    deal, row, twin = result.deal, result.row, result.twin
    if result.duplicate:
        tell(f"{deal.place}: duplicate of {row['id']}, {result.duplicate}")
    if twin:
        where = place_of(twin) if twin["pack"] else f"of {twin['source']}"
        rule = ", so it is not published too" if twin["pack"] else ""
        tell(f"{deal.place}: the same puzzle as its twin {twin['id']} ({where}){rule}")
    if result.unclear:
        cause = f"it is unclear, no clear example of {row['level']}"
        tell(f"{deal.place}: {row['id']} is not published: {cause}")
    notes = {"duplicate": bool(result.duplicate), "twin": twin["id"] if twin else None}
    place = place_of(row)
    name = printable(deal.name or deal.place)
    line = f"{row['id']}  {row['level'] or row['verdict']:<10}  {place:<22}  {name}"
    answer(row | {"name": deal.name or row["name"]} | notes, line, as_json)
