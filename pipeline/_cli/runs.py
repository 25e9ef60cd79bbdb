"""The commands that write a data folder's packs, and its report."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import pipeline
from pipeline._drawing.links import LOCAL_SITE
from pipeline._grading.deals import Row
from pipeline._interface import renew_report, require_report_folder, working_in
from pipeline._messages import counted, printable, tell
from pipeline._options import DEFAULT_DATA, DEFAULT_REPORTS, named_budget

from .inputs import DealsFile, Reader
from .options import Crew
from .output import answer, place_of, print_json

if TYPE_CHECKING:
    from pipeline._factory.imports import Imported


def build(as_json: bool = False, **options: Any) -> None:
    """Deal, solve and grade, then write the packs and the report.

    Easy, Medium and Hard get deals aimed at their difficulty, and Any gets plain shuffles.
    The same command continues a stopped run, and a larger size adds to a finished one.
    """
    _print_run(pipeline.build(**options, verbose=True), as_json)


def nightly(as_json: bool = False, **options: Any) -> None:
    """Add one date's deals to the packs. Published deals never move.

    The folder's own --redeals and --nodes apply. A date that is already published adds nothing.
    """
    _print_run(pipeline.nightly(**options, verbose=True), as_json)


def import_(
    file: DealsFile,
    *,
    data: Path = DEFAULT_DATA,
    publish: bool = False,
    skip_bad: bool = False,
    reader: Reader,
    redeals: int | None = None,
    nodes: int | None = None,
    deep: bool = False,
    crew: Crew,
    as_json: bool = False,
) -> None:
    """Grade your own deals into a data folder, keeping your name for each.

    They stay out of the packs unless you ask. The folder's own --redeals and --nodes apply.
    """
    deals = reader.load(file, skip_bad)
    from pipeline._factory.calibrating import Rules
    from pipeline._factory.imports import import_deals

    named = Rules(redeals, named_budget(nodes, deep))
    with working_in(data, **vars(crew)) as run:
        results = import_deals(run, deals, named, publish)
    duplicates = 0
    for result in results:
        duplicates += bool(result.duplicate)
        _print_imported(result, as_json)
    imported = counted(len(deals) - duplicates, "deal")
    tell(f"Imported {imported} into {data}, skipped {counted(duplicates, 'duplicate')}.")


def regrade(
    *,
    data: Path = DEFAULT_DATA,
    reports: Path = DEFAULT_REPORTS,
    crew: Crew,
    site: str = LOCAL_SITE,
) -> None:
    """Sort the stored deals into a new edition of the packs.

    It applies the present bands, measures an earlier grader's deals again, and refills the packs.
    It moves the folder to the --hint-command given, or with an empty one to Crescent's hint.
    Levels and positions may change; the old edition is kept.
    """
    require_report_folder(reports, data)
    from pipeline._factory import editions
    from pipeline._report.files import PAGE_FILE

    with working_in(data, **vars(crew), create=False) as run:
        is_new = editions.regrade(run)
    if is_new:
        renew_report(run.folder, reports, site)
        _print_folder(data, str(reports / PAGE_FILE))


def report(
    data: Path = DEFAULT_DATA,
    reports: Path = DEFAULT_REPORTS,
    site: str = LOCAL_SITE,
    as_json: bool = False,
) -> None:
    """Rebuild the difficulty report from stored deals."""
    from pipeline._report import write_report
    from pipeline._report.files import PAGE_FILE
    from pipeline._report.headlines import describe_report
    from pipeline._store.folder import open_folder

    require_report_folder(reports, data)
    summary = write_report(open_folder(data), reports, site)
    page = printable(str(reports / PAGE_FILE))
    answer(summary, f"{describe_report(summary)}\nReport: {page}", as_json)


def _print_run(result: Row, as_json: bool) -> None:
    if as_json:
        print_json(result)
    elif result["report"]:
        _print_folder(Path(result["data"]), result["report"])


def _print_folder(data: Path, page: str | None) -> None:
    from pipeline._report.headlines import folder_lines
    from pipeline._store.folder import open_folder

    lines = folder_lines(open_folder(data), page)
    print("\n".join(map(printable, lines)))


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
