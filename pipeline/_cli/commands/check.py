"""`crescent check`."""

from typing import Annotated

import typer

from crescent_core.errors import IllegalMoveError, InputError
from crescent_core.rules import Position
from pipeline._catalog.lineup import Lineup
from pipeline._catalog.resolver import Resolver
from pipeline._cli.failures import CHECK_FAILED
from pipeline._cli.inputs import (
    BoardOrPysol,
    DealingOrder,
    OwnRedeals,
    Pysol,
    TopFirst,
    choose_deal,
)
from pipeline._cli.options import DEFAULT_DATA, Data, Json, NumberOrder
from pipeline._cli.output import identity, print_json
from pipeline._cli.text.played_games import describe_replay
from pipeline._input import CardOrder


def check(
    board: BoardOrPysol = None,
    moves: Annotated[
        str | None,
        typer.Option(
            "--moves",
            metavar="MOVES",
            help="The moves to replay.",
            show_default="a saved game's own",
        ),
    ] = None,
    redeals: OwnRedeals = None,
    data: Data = DEFAULT_DATA,
    order: NumberOrder = None,
    pysol: Pysol = None,
    top_first: TopFirst = False,
    dealing_order: DealingOrder = False,
    as_json: Json = False,
) -> None:
    """Replay moves by the rules: exit 0 for a win, else 1."""
    cards = CardOrder(top_first, dealing_order)
    deal = choose_deal(board, pysol, redeals, cards, moves, Resolver(data, Lineup(order=order)))
    if moves is None and not deal.moves:
        raise InputError("there is nothing to check: give --moves, or a saved game that has moves")
    cards_left, illegal = None, None
    try:
        cards_left = Position.start(deal.board, deal.redeal_limit).after(deal.moves).cards_left
    except IllegalMoveError as error:
        illegal = str(error)
    won = cards_left == 0
    if as_json:
        print_json({**identity(deal), "won": won, "cards_left": cards_left, "illegal": illegal})
    else:
        print(describe_replay(deal.moves, cards_left, illegal))
    if not won:
        raise typer.Exit(CHECK_FAILED)
