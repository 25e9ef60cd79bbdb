"""The arguments through which commands take deals, and their reading."""

import os
from dataclasses import replace
from typing import Annotated

import typer

from crescent_core.cards import PILE_SIZE
from crescent_core.errors import IllegalMoveError, InputError
from crescent_core.pysol import MAX_PYSOL_GAME, PYSOL_REDEALS, pysol_deal
from crescent_core.rules import DEFAULT_REDEALS, MAX_REDEALS, Position
from pipeline._input import Deal, count_cards, read_board, read_deals
from pipeline._messages import tell
from pipeline._phrases import counted

_FILE = typer.Argument(
    metavar="FILE",
    help="Deals as text, CSV, JSON, Parquet or one of our exports; - is standard input.",
)

DealsFile = Annotated[str, _FILE]
FileOrPysol = Annotated[str | None, _FILE]
BoardOrPysol = Annotated[
    str | None,
    typer.Argument(metavar="BOARD", help="A board, or a file that holds one; - is standard input."),
]
SkipBad = Annotated[
    bool, typer.Option("--skip-bad", help="Go on past wrong deals, and count them.")
]
Pysol = Annotated[
    int | None,
    typer.Option(
        min=1,
        max=MAX_PYSOL_GAME,
        metavar="N",
        help=f"Take PySolFC's game number N, which has {PYSOL_REDEALS} redeals.",
    ),
]
OwnRedeals = Annotated[
    int | None,
    typer.Option(
        min=0,
        max=MAX_REDEALS,
        help="Redeals that a game allows.",
        show_default=f"what the file says, else {DEFAULT_REDEALS}",
    ),
]


def load_deals(file: str, skip_bad: bool, need_level: bool = False) -> list[Deal]:
    if not need_level and count_cards(file) >= PILE_SIZE and not os.path.lexists(file):
        return [Deal(read_board(file), "the board")]
    reading = read_deals(file, skip_bad=skip_bad, need_level=need_level)
    for note in reading.notes:
        tell(note)
    if reading.skipped:
        tell(f"Skipped {counted(reading.skipped, 'bad deal')}, read {len(reading.deals):,}.")
    return reading.deals


def choose_deals(
    file: str | None, pysol: int | None, redeals: int | None, skip_bad: bool = False
) -> list[Deal]:
    if file is not None and pysol is None:
        return with_redeals(load_deals(file, skip_bad), redeals)
    if file is None and pysol is not None:
        return with_redeals([pysol_game(pysol)], redeals)
    raise InputError("give either deals (a file, a board, or - for standard input) or --pysol N")


def choose_deal(board: str | None, pysol: int | None, redeals: int | None) -> Deal:
    if board is not None and board != "-" and not os.path.lexists(board):
        board = read_board(board)
    deals = choose_deals(board, pysol, redeals)
    if len(deals) > 1:
        raise InputError(f"{deals[1].place}: a second deal, and this command takes one")
    return deals[0]


def pysol_game(number: int) -> Deal:
    name = f"PySolFC game {number}"
    return Deal(pysol_deal(number), name, name, redeals=PYSOL_REDEALS)


def with_redeals(deals: list[Deal], redeals: int | None) -> list[Deal]:
    """The option, where it is given, counts for more than what each deal says of itself."""
    return deals if redeals is None else [replace(deal, redeals=redeals) for deal in deals]


def legal_in_all(moves: str, deals: list[Deal]) -> str:
    for deal in deals:
        try:
            Position.start(deal.board, deal.redeal_limit).after(moves)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"{deal.place}: {error}") from None
    return moves
