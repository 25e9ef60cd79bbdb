"""The `deal` command."""

from typing import Annotated

import typer

from crescent_core import deals
from crescent_core.errors import InputError
from crescent_core.pysol import MAX_PYSOL_GAME, PYSOL_REDEALS
from pipeline._messages import tell

from .answering import identity
from .inputs import Pysol, pysol_game
from .options import DEFAULT_SEED, MAX_DEALS, Json, SeedIfGiven
from .printing import print_json

commands = typer.Typer()


@commands.command()
def deal(
    seed: SeedIfGiven = None,
    count: Annotated[int, typer.Option(min=0, max=MAX_DEALS, help="How many boards.")] = 1,
    pysol: Pysol = None,
    as_json: Json = False,
) -> None:
    """Print a seed's first boards, or PySolFC's games from a number on."""
    if pysol is None:
        _print_stream(DEFAULT_SEED if seed is None else seed, count, as_json)
    elif seed is None:
        _print_pysol_games(range(pysol, pysol + count), as_json)
    else:
        raise InputError("give either --seed or --pysol, not both")


def _print_stream(seed: int, count: int, as_json: bool) -> None:
    for number in range(1, count + 1):
        board = deals.deal(seed, number)
        if as_json:
            row = {"id": deals.deal_id(board), "board": board, "seed": seed, "number": number}
            print_json(row)
        else:
            print(board)


def _print_pysol_games(numbers: range, as_json: bool) -> None:
    if numbers.stop - 1 > MAX_PYSOL_GAME:
        raise InputError(f"PySolFC's game numbers end at {MAX_PYSOL_GAME}")
    for game in map(pysol_game, numbers):
        if as_json:
            print_json(identity(game))
        else:
            print(game.board)
    if not as_json:
        tell(f"PySolFC allows {PYSOL_REDEALS} redeals: play these with --redeals {PYSOL_REDEALS}.")
