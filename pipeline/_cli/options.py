"""Options that several commands share. A dataclass is a group of them that come together."""

import datetime
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from crescent_core.deals import MAX_SEED
from crescent_core.rules import DEFAULT_REDEALS, MAX_REDEALS
from crescent_core.solver import DEEP_NODES, DEFAULT_NODES, MAX_NODES
from pipeline._catalog.lineup import Lineup, Order
from pipeline._drawing.links import web_address
from pipeline._grading.levels import PACKS
from pipeline._jobs.workload import Workload
from pipeline._options import (
    DEFAULT_SEED,
    MAX_DEALS,
    MAX_JOBS,
    RISING,
    RISING_WEEK,
    lineup_of,
    node_budget,
)

DATE: dict[str, Any] = {"formats": ["%Y-%m-%d"], "metavar": "YYYY-MM-DD"}
A_DEAL = "an id, a place such as hard:283, a day's date, or a link from the game"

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
Site = Annotated[
    str,
    typer.Option(
        metavar="URL",
        envvar="CRESCENT_SITE",
        callback=lambda text: web_address("--site", text),
        help="Where the game is, for links to it.",
    ),
]
FolderRedeals = Annotated[
    int | None,
    typer.Option(
        min=0,
        max=MAX_REDEALS,
        help="Redeals that a game allows.",
        show_default=f"the folder's own, or {DEFAULT_REDEALS}",
    ),
]
FolderGrader = Annotated[
    int | None,
    typer.Option(
        min=1,
        help="The grader's version; 1 and 2 give earlier releases' packs, all of plain shuffles.",
        show_default="the folder's own, or the newest",
    ),
]
HintCommand = Annotated[
    str | None,
    typer.Option(
        metavar="CMD", help="Your own hint: a program that takes the place of Crescent's."
    ),
]


@dataclass(frozen=True)
class Effort:
    """How far the solver searches, and on how many workers."""

    nodes: Nodes = None
    deep: Deep = False
    jobs: Jobs = None

    @property
    def budget(self) -> int:
        return node_budget(self.nodes, self.deep)

    def workload(self, label: str, slow: bool = False) -> Workload:
        return Workload(label, self.jobs, slow or self.budget > DEFAULT_NODES)


@dataclass(frozen=True)
class Crew:
    """Who plays a folder's deals."""

    hint_command: HintCommand = None
    jobs: Jobs = None
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Work on this Dask scheduler's workers, not --jobs."),
    ] = None


@dataclass(frozen=True)
class LineupOptions:
    """What players see. `export` makes it so, and other commands read numbers by it."""

    pack: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PACK",
            help=f"An exported pack: {', '.join(PACKS)} or all; may be repeated.",
            show_default="all",
            autocompletion=lambda: list(PACKS),
        ),
    ] = None
    limit: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_DEALS, help="Deals exported of each pack and collection."),
    ] = None
    order: Annotated[
        Order | None,
        typer.Option(
            help="How players' numbers run; difficulty rises within each night of a level.",
            show_default="position",
        ),
    ] = None
    calendar: Annotated[
        datetime.datetime | None, typer.Option(**DATE, help="The first day with a deal of the day.")
    ] = None
    week: Annotated[
        str | None,
        typer.Option(
            metavar="LEVELS",
            help=f"The calendar's levels from Monday on; {RISING} is {', '.join(RISING_WEEK)}.",
            show_default="the levels in turn",
            autocompletion=lambda: [RISING],
        ),
    ] = None
    daily: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The collection that fills the calendar, not the packs."),
    ] = None

    @property
    def lineup(self) -> Lineup:
        return lineup_of(**vars(self))


def passed_on(options: dict[str, Any]) -> dict[str, Any]:
    """A command's `locals()` as the keywords of the Python function of its name."""
    keywords = {"verbose": True}
    for name, value in options.items():
        keywords |= vars(value) if is_dataclass(value) else {name: value}
    return {name: value for name, value in keywords.items() if name != "as_json"}
