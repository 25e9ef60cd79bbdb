"""The commands for game frontends: `export`, `serve` and `vectors`."""

import datetime
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from crescent_core.errors import InputError, quoted
from pipeline._drawing.links import DEFAULT_PORT, LOOPBACK
from pipeline._export.choices import Choice, Format, Order
from pipeline._grading.columns import PACKS
from pipeline._messages import tell
from pipeline._phrases import counted

from .answering import Batch
from .options import DEFAULT_DATA, DEFAULT_SEED, MAX_DEALS, Data, Jobs, Seed

commands = typer.Typer()

_MAX_VECTOR_DEALS = 20_000


@commands.command()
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
            metavar="PACK", help="easy, medium, hard or any; may be repeated.", show_default="all"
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
    choice = Choice(_packs(pack) if pack else PACKS, limit, order, not no_solutions, first_day)
    _require_path(out)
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


@commands.command()
def serve(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="FOLDER", help="A web export or a data folder; else --data."),
    ] = None,
    data: Data = DEFAULT_DATA,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="0 takes any free port.")
    ] = DEFAULT_PORT,
) -> None:
    """Serve the web game to this machine."""
    from pipeline._export.server import game_server

    with game_server(folder or data, port) as server, suppress(KeyboardInterrupt):
        print(f"http://{LOOPBACK}:{server.server_port}/", flush=True)
        tell("Open that address to play. Ctrl-C stops the server.")
        server.serve_forever()


@commands.command()
def vectors(
    out: Annotated[Path, typer.Option(dir_okay=False, help="The JSON file to write.")],
    deals: Annotated[
        int, typer.Option(min=1, max=_MAX_VECTOR_DEALS, help="Deals to play, two games each.")
    ] = 33,
    seed: Seed = DEFAULT_SEED,
    jobs: Jobs = None,
) -> None:
    """Write conformance vectors for a port of the rules and hint."""
    _require_path(out)
    from pipeline._export.vectors import deal_vectors, write_vectors

    record, numbers = partial(deal_vectors, seed), range(1, deals + 1)
    write_vectors(out, Batch("Recording", jobs).map(record, numbers, deals))
    tell(f"Wrote the vectors of {counted(deals, 'deal')} to {out}.")


def _packs(options: list[str]) -> tuple[str, ...]:
    names = tuple(name.strip().lower() for option in options for name in option.split(","))
    for name in names:
        if name not in PACKS:
            raise InputError(f"--pack takes {', '.join(PACKS)}, not {quoted(name)}")
    return names


def _require_path(out: Path) -> None:
    if str(out) == "-":
        raise InputError("--out takes the name of a file or a folder, not -")
