"""The `hint` and `check` commands, which look at one game."""

from typing import Annotated

import typer

from crescent_core.errors import IllegalMoveError
from crescent_core.hints import next_hint
from crescent_core.rules import Position
from pipeline._input import read_moves
from pipeline._phrases import counted

from .answering import identity
from .failures import CHECK_FAILED
from .inputs import BoardOrPysol, OwnRedeals, Pysol, choose_deal
from .options import Json
from .printing import print_json

commands = typer.Typer()


@commands.command()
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


@commands.command()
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
    elif cards_left is None:
        print(f"Not won: {illegal}.")
    elif won:
        print(f"Won in {counted(len(played.split()), 'move')}.")
    else:
        left, after = counted(cards_left, "card"), counted(len(played.split()), "legal move")
        print(f"Not won: {left} left after {after}.")
    if not won:
        raise typer.Exit(CHECK_FAILED)
