"""`crescent export`."""

import datetime
from pathlib import Path
from typing import Annotated

import typer

from pipeline._cli.options import (
    DEFAULT_DATA,
    MAX_DEALS,
    Data,
    pack_names,
    require_path,
)
from pipeline._export.choices import Choice, Format, Order
from pipeline._grading.levels import PACKS
from pipeline._messages import tell
from pipeline._phrases import counted


def export(
    form: Annotated[
        Format,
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
            help=f"One of {', '.join(PACKS)}; may be repeated.",
            show_default="all",
            autocompletion=lambda: list(PACKS),
        ),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, max=MAX_DEALS, help="Only the first deals of each pack.")
    ] = None,
    order: Annotated[
        Order, typer.Option(help="difficulty makes it rise within each release of a level.")
    ] = "position",
    no_solutions: Annotated[
        bool, typer.Option("--no-solutions", help="Leave the solutions out.")
    ] = False,
    calendar: Annotated[
        datetime.datetime | None,
        typer.Option(
            formats=["%Y-%m-%d"],
            metavar="YYYY-MM-DD",
            help="Add a deal of the day, from this date on.",
        ),
    ] = None,
) -> None:
    """Write the packs for a game frontend."""
    first_day = calendar.date() if calendar else None
    choice = Choice(pack_names(pack) if pack else PACKS, limit, order, not no_solutions, first_day)
    require_path(out)
    from pipeline._export import exports

    if form == "schema":
        exports.export_schema(out)
        tell(f"Wrote the JSON Schema to {out}.")
        return
    selection = exports.export(data, out, form, choice)
    packs = ", ".join(f"{count:,} {name}" for name, count in selection.counts.items())
    tell(f"Wrote {counted(sum(selection.counts.values()), 'deal')} to {out}: {packs}.")
    if days := selection.calendar:
        tell(f"The calendar runs from {min(days)} to {max(days)}.")
