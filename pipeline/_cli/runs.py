"""The commands that write a data folder's packs, and its report."""

import datetime
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import pipeline
from crescent_core.rules import DEFAULT_REDEALS
from crescent_core.solver import DEEP_NODES, MAX_NODES
from pipeline._drawing.links import LOCAL_SITE
from pipeline._grading.columns import Row
from pipeline._interface import (
    renew_report,
    require_report_folder,
    working_in,
)
from pipeline._messages import counted, printable, tell
from pipeline._options import (
    BUILD_DEALS,
    DEFAULT_DATA,
    DEFAULT_REPORTS,
    DEFAULT_SEED,
    MAX_DEALS,
    NIGHT_DEALS,
    SIZES,
    named_budget,
)

from .inputs import (
    DealsFile,
    Reader,
    SkipBad,
)
from .options import (
    DATE,
    Crew,
    Data,
    Deep,
    FolderGrader,
    FolderRedeals,
    Json,
    JsonObject,
    Nodes,
    Redeals,
    Reports,
    Seed,
    Site,
    passed_on,
)
from .output import print_json

if TYPE_CHECKING:
    from pipeline._factory.imports import Imported


def build(
    *,
    data: Data = DEFAULT_DATA,
    reports: Reports = DEFAULT_REPORTS,
    seed: Seed = DEFAULT_SEED,
    deals: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=MAX_DEALS,
            help="Grade this many deals.",
            show_default=f"the folder's own size, or {BUILD_DEALS:,}",
        ),
    ] = None,
    per_level: Annotated[
        str | None, typer.Option(metavar="K", help=f"Fill each pack to this many: {SIZES}.")
    ] = None,
    redeals: Redeals = DEFAULT_REDEALS,
    regenerate: Annotated[
        bool, typer.Option("--regenerate", help="Start again; the packs are kept as an edition.")
    ] = False,
    nodes: Nodes = None,
    deep: Deep = False,
    grader: FolderGrader = None,
    crew: Crew,
    site: Site = LOCAL_SITE,
    as_json: JsonObject = False,
) -> None:
    """Deal, solve and grade, then write the packs and the report.

    Easy, Medium and Hard get deals aimed at their difficulty, and Any gets plain shuffles.
    The same command continues a stopped run, and a larger size adds to a finished one.
    """
    _print_run(pipeline.build(**passed_on(locals())), as_json)


def nightly(
    *,
    data: Data = DEFAULT_DATA,
    reports: Reports = DEFAULT_REPORTS,
    date: Annotated[
        datetime.datetime | None,
        typer.Option(**DATE, help="It picks the deals.", show_default="today"),
    ] = None,
    deals: Annotated[
        int | None,
        typer.Option(
            min=1, max=MAX_DEALS, help="Grade this many.", show_default=f"{NIGHT_DEALS:,}"
        ),
    ] = None,
    per_level: Annotated[
        str | None, typer.Option(metavar="K", help=f"Add exactly this many to each pack: {SIZES}.")
    ] = None,
    daily: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Also add a new deal of each level to this collection."),
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(help="Stop after this long; the next run finishes the date.")
    ] = None,
    redeals: FolderRedeals = None,
    nodes: Nodes = None,
    deep: Deep = False,
    grader: FolderGrader = None,
    crew: Crew,
    site: Site = LOCAL_SITE,
    as_json: JsonObject = False,
) -> None:
    """Add one date's deals to the packs. Published deals never move.

    The folder's own --redeals and --nodes apply. A date that is already published adds nothing.
    """
    _print_run(pipeline.nightly(**passed_on(locals())), as_json)


def import_(
    file: DealsFile,
    *,
    data: Data = DEFAULT_DATA,
    publish: Annotated[
        bool, typer.Option("--publish", help="Also append the clear won deals to their packs.")
    ] = False,
    skip_bad: SkipBad = False,
    reader: Reader,
    redeals: FolderRedeals = None,
    nodes: Nodes = None,
    deep: Deep = False,
    grader: FolderGrader = None,
    crew: Crew,
    as_json: Json = False,
) -> None:
    """Grade your own deals into a data folder, keeping your name for each.

    They stay out of the packs unless you ask. The folder's own --redeals and --nodes apply.
    """
    deals = reader.load(file, skip_bad)
    from pipeline._factory.imports import import_deals
    from pipeline._factory.settings import NamedSettings

    named = NamedSettings(redeals, named_budget(nodes, deep), grader)
    with working_in(data, **vars(crew)) as run:
        results = import_deals(run, deals, named, publish)
    _print_imported(results, len(deals), data, as_json)


def deepen(
    *,
    data: Data = DEFAULT_DATA,
    nodes: Annotated[
        int, typer.Option(min=1, max=MAX_NODES, help="Positions that the solver may try on a deal.")
    ] = DEEP_NODES,
    crew: Crew,
) -> None:
    """Search the stored unknown deals much further, and keep what is found.

    Newly won deals that are clear examples join their level's pack. Published deals do not change.
    """
    from pipeline._factory import deep_search

    with working_in(data, **vars(crew), create=False) as run:
        deep_search.deepen(run, nodes)
    _print_folder(data, None)


def regrade(
    *,
    data: Data = DEFAULT_DATA,
    reports: Reports = DEFAULT_REPORTS,
    grader: FolderGrader = None,
    crew: Crew,
    site: Site = LOCAL_SITE,
) -> None:
    """Sort the stored deals into a new edition of the packs.

    It applies the current calibration, or with --grader plays what that grader lacks.
    Grader 3 refills the level packs with aimed deals, to their former sizes.
    It moves the folder to the --hint-command given, or without one to Crescent's hint.
    Levels and positions may change; the old edition is kept.
    """
    require_report_folder(reports)
    from pipeline._factory import editions
    from pipeline._ratings.kept import tell_of_stale_ratings
    from pipeline._report.files import PAGE_FILE

    with working_in(data, **vars(crew), create=False) as run:
        if editions.regrade(run, grader):
            renew_report(run, reports, site)
            _print_folder(data, str(reports / PAGE_FILE))
            tell_of_stale_ratings(run.store())


def report(
    data: Data = DEFAULT_DATA,
    reports: Reports = DEFAULT_REPORTS,
    site: Site = LOCAL_SITE,
    as_json: Json = False,
) -> None:
    """Rebuild the difficulty report from stored deals."""
    from pipeline._report import write_report
    from pipeline._report.files import PAGE_FILE
    from pipeline._report.headlines import describe_report

    require_report_folder(reports)
    summary = write_report(data, reports, site)
    if as_json:
        print_json(summary)
    else:
        print(describe_report(summary))
        print(f"Report: {printable(str(reports / PAGE_FILE))}")


def _print_run(result: Row, as_json: bool) -> None:
    if as_json:
        print_json(result)
    elif result["report"]:
        _print_folder(Path(result["data"]), result["report"])


def _print_folder(data: Path, page: str | None) -> None:
    from pipeline._report.headlines import folder_lines
    from pipeline._store.store import read_whole

    lines = read_whole(data, lambda store: list(folder_lines(store, page)))
    print("\n".join(map(printable, lines)))


def _print_imported(results: "Iterable[Imported]", deals: int, data: Path, as_json: bool) -> None:
    duplicates = 0
    for result in results:
        if result.duplicate:
            duplicates += 1
            tell(f"{result.deal.place}: duplicate of {result.row['id']}, {result.duplicate}")
        if twin := result.twin:
            where = ("{pack}, position {position}" if twin["pack"] else "of {source}").format(
                **twin
            )
            rule = ", so it is not published too" if twin["pack"] else ""
            tell(f"{result.deal.place}: the same puzzle as its twin {twin['id']} ({where}){rule}")
        if result.unclear:
            tell(
                f"{result.deal.place}: {result.row['id']} is not published: it is unclear, "
                f"no clear example of {result.row['level']}"
            )
        if as_json:
            name = result.deal.name or result.row["name"]
            notes = {"duplicate": bool(result.duplicate), "twin": twin["id"] if twin else None}
            print_json(result.row | {"name": name} | notes)
        else:
            print(_imported_line(result))
    tell(
        f"Imported {counted(deals - duplicates, 'deal')} into {data}, "
        f"skipped {counted(duplicates, 'duplicate')}."
    )


def _imported_line(result: "Imported") -> str:
    row = result.row
    place = f"{row['pack']}, position {row['position']}" if row["pack"] else "in no pack"
    name = printable(result.deal.name or result.deal.place)
    return f"{row['id']}  {row['level'] or row['verdict']:<10}  {place:<24}  {name}"
