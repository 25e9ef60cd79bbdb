"""The arguments through which commands take deals, and their reading."""

from typing import Annotated

import typer

from pipeline._reading import Deal, read_deals

from .printing import counted, tell

FILE_HELP = "Deals as text, CSV, JSON, Parquet or one of our exports; - is standard input."

DealsFile = Annotated[str, typer.Argument(metavar="FILE", help=FILE_HELP)]
SkipBad = Annotated[
    bool, typer.Option("--skip-bad", help="Go on past wrong deals, and count them.")
]


def load_deals(file: str, skip_bad: bool, need_level: bool = False) -> list[Deal]:
    reading = read_deals(file, skip_bad=skip_bad, need_level=need_level)
    for note in reading.notes:
        tell(note)
    if reading.skipped:
        tell(f"Skipped {counted(reading.skipped, 'bad deal')}, read {len(reading.deals):,}.")
    return reading.deals
