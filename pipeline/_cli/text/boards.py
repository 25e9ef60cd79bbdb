"""The boards that `deal` prints."""

from crescent_core import deals
from crescent_core.errors import InputError
from crescent_core.pysol import MAX_PYSOL_GAME, PYSOL_REDEALS
from pipeline._cli.inputs import pysol_game
from pipeline._cli.output import identity, print_json
from pipeline._messages import tell


def print_stream(seed: int, count: int, as_json: bool) -> None:
    for number in range(1, count + 1):
        board = deals.deal(seed, number)
        if as_json:
            row = {"id": deals.deal_id(board), "board": board, "seed": seed, "number": number}
            print_json(row)
        else:
            print(board)


def print_pysol_games(numbers: range, as_json: bool) -> None:
    if numbers.stop - 1 > MAX_PYSOL_GAME:
        raise InputError(f"PySolFC's game numbers end at {MAX_PYSOL_GAME}")
    for game in map(pysol_game, numbers):
        if as_json:
            print_json(identity(game))
        else:
            print(game.board)
    if not as_json:
        tell(f"PySolFC allows {PYSOL_REDEALS} redeals: play these with --redeals {PYSOL_REDEALS}.")
