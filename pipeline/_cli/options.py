"""Options that several commands share, with their limits."""

from pathlib import Path
from typing import Annotated, Any

import typer

from crescent_core.deals import MAX_SEED
from crescent_core.errors import InputError, quoted
from crescent_core.rules import MAX_REDEALS
from crescent_core.solver import DEEP_NODES, DEFAULT_NODES, MAX_NODES
from pipeline._drawing.links import web_address
from pipeline._grading.levels import PACKS
from pipeline._input.references import Order

DEFAULT_DATA = Path("data")
DEFAULT_REPORTS = Path("reports")
DEFAULT_SEED = 1
MAX_DEALS = 1_000_000_000
MAX_JOBS = 1024
DATE: dict[str, Any] = {"formats": ["%Y-%m-%d"], "metavar": "YYYY-MM-DD"}

Data = Annotated[Path, typer.Option(file_okay=False, help="Folder of the packs and shards.")]
Reports = Annotated[Path, typer.Option(file_okay=False, help="Folder of the report.")]
Seed = Annotated[int, typer.Option(min=0, max=MAX_SEED, help="Which stream of deals.")]
SeedIfGiven = Annotated[
    int | None,
    typer.Option(
        min=0, max=MAX_SEED, help="Which stream of deals.", show_default=str(DEFAULT_SEED)
    ),
]
Redeals = Annotated[int, typer.Option(min=0, max=MAX_REDEALS, help="Redeals that a game allows.")]
Jobs = Annotated[
    int | None, typer.Option(min=1, max=MAX_JOBS, help="Workers.", show_default="one a core")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
JsonObject = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]
Nodes = Annotated[
    int | None,
    typer.Option(
        min=1,
        max=MAX_NODES,
        help="Positions that the solver may try on one deal.",
        show_default=f"{DEFAULT_NODES:,}",
    ),
]
Deep = Annotated[
    bool,
    typer.Option(
        "--deep", help=f"Raise the default of --nodes to {DEEP_NODES:,}; under 4 GB a worker."
    ),
]
NumberOrder = Annotated[
    Order | None,
    typer.Option(help="Read hard:283 as a number of the export that has this --order."),
]
NumberLimit = Annotated[
    int | None,
    typer.Option(min=1, max=MAX_DEALS, help="That export's --limit, if it is sorted and has one."),
]
Site = Annotated[
    str,
    typer.Option(
        metavar="URL",
        envvar="CRESCENT_SITE",
        callback=lambda text: web_address("--site", text),
        help="Where the game is, for links to it.",
    ),
]


def node_budget(nodes: int | None, deep: bool) -> int:
    return nodes or (DEEP_NODES if deep else DEFAULT_NODES)


def pack_names(options: list[str]) -> tuple[str, ...]:
    names = tuple(name.strip().lower() for option in options for name in option.split(","))
    for name in names:
        if name not in (*PACKS, "all"):
            raise InputError(f"--pack takes {', '.join(PACKS)} or all, not {quoted(name)}")
    return PACKS if "all" in names else names


def require_path(out: Path) -> None:
    if str(out) == "-":
        raise InputError("--out takes the name of a file or a folder, not -")
