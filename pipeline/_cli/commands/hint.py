"""`crescent hint`."""

from typing import Annotated

import typer

from crescent_core.hints import next_hint
from crescent_core.rules import Position
from pipeline._catalog.lineup import Lineup
from pipeline._catalog.resolver import Resolver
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
from pipeline._input import CardOrder


def hint(
    board: BoardOrPysol = None,
    after: Annotated[
        str | None,
        typer.Option(
            metavar="MOVES", help="The moves played so far.", show_default="a saved game's own"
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
    """Print the next hinted move, or none."""
    cards = CardOrder(top_first, dealing_order)
    deal = choose_deal(board, pysol, redeals, cards, after, Resolver(data, Lineup(order=order)))
    move = next_hint(Position.start(deal.board, deal.redeal_limit), deal.moves)
    if as_json:
        print_json({**identity(deal), "after": deal.moves, "hint": move})
    else:
        print(move or "none")
