"""`crescent hint`."""

from typing import Annotated

import typer

from crescent_core.hints import next_hint
from crescent_core.rules import Position
from pipeline._cli.inputs import BoardOrPysol, OwnRedeals, Pysol, choose_deal
from pipeline._cli.options import Json
from pipeline._cli.output import identity, print_json
from pipeline._input import read_moves


def hint(
    board: BoardOrPysol = None,
    after: Annotated[str, typer.Option(metavar="MOVES", help="The moves played so far.")] = "",
    redeals: OwnRedeals = None,
    pysol: Pysol = None,
    as_json: Json = False,
) -> None:
    """Print the next hinted move, or none."""
    deal, moves = choose_deal(board, pysol, redeals), read_moves(after)
    move = next_hint(Position.start(deal.board, deal.redeal_limit), moves)
    if as_json:
        print_json({**identity(deal), "after": moves, "hint": move})
    else:
        print(move or "none")
