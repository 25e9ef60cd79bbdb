"""`crescent check`."""

from typing import Annotated

import typer

from crescent_core.errors import IllegalMoveError
from crescent_core.rules import Position
from pipeline._cli.failures import CHECK_FAILED
from pipeline._cli.inputs import BoardOrPysol, OwnRedeals, Pysol, choose_deal
from pipeline._cli.options import Json
from pipeline._cli.output import identity, print_json
from pipeline._cli.text.games import describe_replay
from pipeline._input import read_moves


def check(
    moves: Annotated[str, typer.Option("--moves", metavar="MOVES", help="The moves to replay.")],
    board: BoardOrPysol = None,
    redeals: OwnRedeals = None,
    pysol: Pysol = None,
    as_json: Json = False,
) -> None:
    """Replay moves by the rules: exit 0 for a win, else 1."""
    deal, played = choose_deal(board, pysol, redeals), read_moves(moves)
    cards_left, illegal = None, None
    try:
        cards_left = Position.start(deal.board, deal.redeal_limit).after(played).cards_left
    except IllegalMoveError as error:
        illegal = str(error)
    won = cards_left == 0
    if as_json:
        print_json({**identity(deal), "won": won, "cards_left": cards_left, "illegal": illegal})
    else:
        print(describe_replay(played, cards_left, illegal))
    if not won:
        raise typer.Exit(CHECK_FAILED)
