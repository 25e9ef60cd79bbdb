"""`crescent export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from crescent_core.errors import InputError
from pipeline._catalog.lineup import Lineup
from pipeline._cli.calendar_options import Calendar, Week, week_levels
from pipeline._cli.options import (
    DEFAULT_DATA,
    MAX_DEALS,
    Data,
    pack_names,
    require_path,
)
from pipeline._drawing.links import results_address
from pipeline._grading.levels import PACKS
from pipeline._input.references import Order
from pipeline._messages import tell


def export(
    form: Annotated[
        Literal["json", "jsonl", "csv", "sqlite", "web", "schema"],
        typer.Option(
            "--format",
            case_sensitive=False,
            help="web is a folder with a whole game; schema is the JSON Schema of json.",
        ),
    ],
    out: Annotated[Path, typer.Option(help="The file to write, or the folder for web.")],
    data: Data = DEFAULT_DATA,
    pack: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PACK",
            help=f"One of {', '.join(PACKS)}, or all; may be repeated.",
            show_default="all, but none with --collection",
            autocompletion=lambda: list(PACKS),
        ),
    ] = None,
    collection: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A collection; may be repeated.")
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(
            min=1, max=MAX_DEALS, help="Only the first deals of each pack and collection."
        ),
    ] = None,
    order: Annotated[
        Order, typer.Option(help="difficulty makes it rise within each release of a level.")
    ] = "position",
    no_solutions: Annotated[
        bool, typer.Option("--no-solutions", help="Leave the solutions out.")
    ] = False,
    calendar: Calendar = None,
    week: Week = None,
    results_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Where the web game sends its players' results."),
    ] = None,
) -> None:
    """Write packs and collections for a game frontend."""
    if results_url is not None and form != "web":
        raise InputError("--results-url is for the game: it needs --format web")
    packs = pack_names(pack or []) if pack or collection else PACKS
    choice = Lineup(
        packs=packs,
        collections=tuple(collection or ()),
        limit=limit,
        order=order,
        calendar=calendar.date() if calendar else None,
        week=week_levels(week, calendar, packs),
    )
    results_url = None if results_url is None else results_address(results_url)
    require_path(out)
    from pipeline._cli.text.exported import describe_export
    from pipeline._export import exports

    if form == "schema":
        exports.export_schema(out)
        tell(f"Wrote the JSON Schema to {out}.")
        return
    selection = exports.export(data, out, form, choice, not no_solutions, results_url)
    tell("\n".join(describe_export(selection, out, limit)))
