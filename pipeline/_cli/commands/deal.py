"""`crescent deal`."""

from typing import Annotated

import typer

from crescent_core.errors import InputError
from pipeline._cli.inputs import Pysol
from pipeline._cli.options import DEFAULT_SEED, MAX_DEALS, Json, SeedIfGiven
from pipeline._cli.text.boards import print_pysol_games, print_stream


def deal(
    seed: SeedIfGiven = None,
    count: Annotated[int, typer.Option(min=0, max=MAX_DEALS, help="How many boards.")] = 1,
    pysol: Pysol = None,
    as_json: Json = False,
) -> None:
    """Print a seed's first boards, or PySolFC's games from a number on."""
    if pysol is None:
        print_stream(DEFAULT_SEED if seed is None else seed, count, as_json)
    elif seed is None:
        print_pysol_games(range(pysol, pysol + count), as_json)
    else:
        raise InputError("give either --seed or --pysol, not both")
