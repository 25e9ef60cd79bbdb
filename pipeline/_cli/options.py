"""The options and arguments that several commands share. `kinds` says how each is checked."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from crescent_core.errors import quoted
from crescent_core.pysol import MAX_PYSOL_GAME, PYSOL_REDEALS
from crescent_core.solver import DEEP_NODES, DEFAULT_NODES
from pipeline._interface import kinds
from pipeline._interface.kinds import Flag, Text

DATA, REPORTS = Path("data"), Path("reports")
A_DEAL = "an id, a number such as hard:283, a day's date, or a link from the game"
FILES = "Deals as text, CSV, JSON, Parquet, SQLite, a workbook or an export; - is standard input."


def _pysol_number(text: str) -> int:
    """PySolFC shows a number as #617, and parts a long one with hyphens."""
    digits = re.sub(r"(?<=\d)[-\s,_](?=\d)", "", text.strip().lstrip("#№+ "))
    if not re.fullmatch(r"\d{1,40}", digits) or not 1 <= int(digits) <= MAX_PYSOL_GAME:
        raise BadParameter(f"{quoted(text)} is not a number from 1 to {MAX_PYSOL_GAME}")
    return int(digits)


# Folders and output
Data = Annotated[Path, kinds.path, Option(help="Folder of the packs.", file_okay=False)]
LendingData = Annotated[
    Path | None,
    kinds.path,
    Option(help="Go by this folder's limit and calibration.", file_okay=False),
]
Reports = Annotated[Path, kinds.path, Option(help="Folder of the report.", file_okay=False)]
Site = Annotated[
    kinds.Site,
    Option(help="Where the game is, for links to it.", metavar="URL", envvar="CRESCENT_SITE"),
]
Json = Annotated[Flag, Option("--json", help="Print JSON, one object a line.")]

# Which deals
DealsFile = Annotated[str, Argument(metavar="FILE", help=FILES)]
FileOrDeal = Annotated[str | None, Argument(metavar="FILE", help=f"{FILES} Or {A_DEAL}.")]
Pysol = Annotated[
    int | None,
    kinds.whole(1, MAX_PYSOL_GAME),
    Option(
        parser=_pysol_number,
        metavar="N",
        help=f"Take PySolFC's game number N, which has {PYSOL_REDEALS} redeals.",
    ),
]
Seed = Annotated[kinds.Seed, Option(help="Which stream of deals.", show_default="1")]
SkipBad = Annotated[Flag, Option("--skip-bad", help="Go on past wrong entries, and count them.")]
TopFirst = Annotated[
    Flag, Option("--top-first", help="Your piles list their top card first, not last.")
]
DealingOrder = Annotated[
    Flag,
    Option("--dealing-order", help="Where piles are not marked, deal a card to each pile in turn."),
]

# Solving and playing
Redeals = Annotated[
    kinds.Redeals,
    Option(help="Redeals that a game allows, 0 to 9.", show_default="the deals' own, or 4"),
]
Plain = Annotated[
    kinds.Choice,
    Option(
        help="Fill the levels from uniform shuffles, and aim none.", show_default="the folder's own"
    ),
]
Nodes = Annotated[
    kinds.Nodes,
    Option(help="Positions that the solver may try on a deal.", show_default=f"{DEFAULT_NODES:,}"),
]
Deep = Annotated[
    Flag,
    Option("--deep", help=f"Raise the default of --nodes to {DEEP_NODES:,}; under 4 GB a worker."),
]
HintCommand = Annotated[
    Text,
    Option(help='Your own hint: a program in place of Crescent\'s. "" is ours.', metavar="CMD"),
]
Jobs = Annotated[kinds.Jobs, Option(help="Workers.", show_default="one a core")]
Scheduler = Annotated[
    Text, Option(help="Work on this Dask scheduler's workers, not --jobs.", metavar="ADDRESS")
]
