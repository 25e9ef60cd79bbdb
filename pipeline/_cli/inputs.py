"""The arguments through which commands take deals, and their reading."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import typer

from crescent_core.cards import PILE_SIZE
from crescent_core.errors import IllegalMoveError, InputError, quoted
from crescent_core.pysol import MAX_PYSOL_GAME, PYSOL_REDEALS, pysol_deal
from crescent_core.rules import Position
from pipeline._catalog.resolver import Resolver
from pipeline._input import Deal, Resolve, read_deals
from pipeline._input.cards import CardOrder, arrange_board, count_cards, read_moves
from pipeline._input.references import is_reference, read_reference
from pipeline._input.text_deals import split_limit
from pipeline._messages import counted, tell
from pipeline._options import DEFAULT_DATA

from .options import A_DEAL


def _pysol_number(text: str) -> int:
    """PySolFC shows a number as #617, and parts a long one with hyphens."""
    digits = re.sub(r"(?<=\d)[-\s,_](?=\d)", "", text.strip().lstrip("#№+ "))
    if not re.fullmatch(r"\d{1,40}", digits) or not 1 <= int(digits) <= MAX_PYSOL_GAME:
        raise typer.BadParameter(f"{quoted(text)} is not a number from 1 to {MAX_PYSOL_GAME}")
    return int(digits)


_FILES = "Deals as text, CSV, JSON, Parquet, SQLite, a workbook or an export; - is standard input."

DealsFile = Annotated[str, typer.Argument(metavar="FILE", help=_FILES)]
FileOrDeal = Annotated[str | None, typer.Argument(metavar="FILE", help=f"{_FILES} Or {A_DEAL}.")]
BoardOrDeal = Annotated[
    str | None,
    typer.Argument(
        metavar="BOARD", help=f"A board, a file that holds one (- is standard input), {A_DEAL}."
    ),
]
Pysol = Annotated[
    int | None,
    typer.Option(
        parser=_pysol_number,
        metavar="N",
        help=f"Take PySolFC's game number N, which has {PYSOL_REDEALS} redeals.",
    ),
]


@dataclass(frozen=True)
class Reader:
    """Reads the user's own deals, given what no file can show."""

    top_first: bool = False
    dealing_order: bool = False

    @property
    def cards(self) -> CardOrder:
        return CardOrder(self.top_first, self.dealing_order)

    def load(
        self,
        file: str,
        skip_bad: bool = False,
        *,
        need_level: bool = False,
        need_moves: bool = False,
        need_redeals: bool = False,
        resolve: Resolve | None = None,
    ) -> list[Deal]:
        is_typed = count_cards(file) >= PILE_SIZE or (resolve and is_reference(file))
        if not need_level and is_typed and not os.path.lexists(file):
            return [self.typed(file, resolve)]
        reading = read_deals(
            file,
            skip_bad=skip_bad,
            need_level=need_level,
            need_moves=need_moves,
            need_redeals=need_redeals,
            order=self.cards,
            resolve=resolve,
        )
        for note in reading.notes:
            tell(note)
        if reading.skipped:
            tell(f"Skipped {counted(reading.skipped, 'bad deal')}, read {len(reading.deals):,}.")
        return reading.deals

    def typed(self, text: str, resolve: Resolve | None) -> Deal:
        if resolve and is_reference(text):
            (found,) = resolve([read_reference(text)])
            if isinstance(found, InputError):
                raise found
            return found
        redeals, text = split_limit(text)
        board, assumed = arrange_board(text, self.cards)
        if assumed:
            tell(f"Note: {assumed}")
        return Deal(board, "the board", redeals=redeals)


@dataclass(frozen=True, kw_only=True)
class Source:
    """The games that a command is to work on: the user's own, stored ones, or PySolFC's."""

    redeals: int | None = None
    pysol: Pysol = None
    reader: Reader
    data: Path = DEFAULT_DATA

    @property
    def resolve(self) -> Resolver:
        return Resolver(self.data)

    def deals(self, file: str | None, skip_bad: bool, *, need_moves: bool = False) -> list[Deal]:
        if file is not None and self.pysol is None:
            deals = self.reader.load(
                file,
                skip_bad,
                need_moves=need_moves,
                need_redeals=self.redeals is None,
                resolve=self.resolve,
            )
            return with_redeals(deals, self.redeals)
        if file is not None or self.pysol is None:
            raise InputError(
                "give either deals (a file, a board, or - for standard input) or --pysol N"
            )
        if self.reader != Reader():
            raise InputError("--top-first and --dealing-order are for your own deals, not --pysol")
        return with_redeals([pysol_game(self.pysol)], self.redeals)

    def game(self, board: str | None, moves: str | None) -> Deal:
        """One game, with these moves if they are given and else with its own."""
        if board is not None and self.pysol is None and board != "-" and not os.path.lexists(board):
            deals = with_redeals([self.reader.typed(board, self.resolve)], self.redeals)
        else:
            deals = self.deals(board, False, need_moves=moves is None)
        if len(deals) > 1:
            raise InputError(f"{deals[1].place}: a second deal, and this command takes one")
        return with_moves(deals, moves)[0]


def pysol_game(number: int) -> Deal:
    name = f"PySolFC game {number}"
    return Deal(pysol_deal(number), name, name, redeals=PYSOL_REDEALS)


def with_redeals(deals: list[Deal], redeals: int | None) -> list[Deal]:
    """The option, where it is given, counts for more than what each deal says of itself."""
    return deals if redeals is None else [replace(deal, redeals=redeals) for deal in deals]


def boards_alone(deals: list[Deal]) -> list[str]:
    if limited := next((deal for deal in deals if deal.redeals is not None), None):
        tell(f"{limited.place}: the file's redeals are not used here")
    return [deal.board for deal in deals]


def with_moves(deals: list[Deal], moves: str | None) -> list[Deal]:
    if moves is None:
        return deals
    strict = read_moves(moves)
    return [replace(deal, moves=strict) for deal in deals]


def require_legal_moves(deals: list[Deal]) -> None:
    for deal in deals:
        try:
            if deal.moves:
                Position.start(deal.board, deal.redeal_limit).after(deal.moves)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"{deal.place}: {error}") from None
