"""Where a command's deals come from: files, typed boards, references, or PySolFC."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby

from crescent_core.cards import PILE_SIZE
from crescent_core.errors import InputError
from crescent_core.pysol import PYSOL_REDEALS, pysol_deal
from pipeline._input import Deal, Resolve, read_deals
from pipeline._input.cards import CardOrder, arrange_board, count_cards, read_moves
from pipeline._input.references import is_reference, read_reference
from pipeline._input.text_deals import split_limit
from pipeline._messages import counted, tell


@dataclass(frozen=True)
class Source:
    """What no file can show. `redeals` counts for more than what a deal says of itself."""

    top_first: bool = False
    dealing_order: bool = False
    skip_bad: bool = False
    redeals: int | None = None
    resolve: Resolve | None = None
    """Without it, no reference is taken."""

    def load(
        self,
        file: str,
        *,
        need_level: bool = False,
        need_moves: bool = False,
        need_redeals: bool = True,
    ) -> list[Deal]:
        """`file` may also be a board or a reference, as it is typed."""
        is_typed = count_cards(file) >= PILE_SIZE or self._is_reference(file)
        if is_typed and not need_level and not os.path.lexists(file):
            return self._typed(file)
        reading = read_deals(
            file,
            skip_bad=self.skip_bad,
            need_level=need_level,
            need_moves=need_moves,
            need_redeals=need_redeals and self.redeals is None,
            order=self._order,
            resolve=self.resolve,
        )
        for note in reading.notes:
            tell(note)
        if reading.skipped:
            tell(f"Skipped {counted(reading.skipped, 'bad deal')}, read {len(reading.deals):,}.")
        return self._limited(reading.deals)

    def load_all(self, files: Iterable[str]) -> list[Deal]:
        """References that stand together are looked up at once, for there may be thousands."""
        deals = []
        for are_references, texts in groupby(files, self._is_reference):
            if are_references:
                deals += self._looked_up(texts)
            else:
                deals += [deal for file in texts for deal in self.load(file, need_redeals=False)]
        return deals

    def games(
        self, file: str | None, pysol: int | None, moves: str | None = None, *, saved: bool = False
    ) -> list[Deal]:
        """With these moves if they are given, and else, if `saved`, with a saved game's own."""
        if file is not None and pysol is None:
            deals = self.load(file, need_moves=saved and moves is None)
        elif file is not None or pysol is None:
            raise InputError(
                "give either deals (a file, a board, or - for standard input) or --pysol N"
            )
        elif self.top_first or self.dealing_order:
            raise InputError("--top-first and --dealing-order are for your own deals, not --pysol")
        else:
            deals = self._limited([pysol_game(pysol)])
        return [_after(deal, moves) for deal in deals]

    def game(self, board: str | None, pysol: int | None, moves: str | None) -> Deal:
        """A text that names no file is taken for a board, so that its fault is the one told."""
        if board is not None and pysol is None and board != "-" and not os.path.lexists(board):
            return _after(self._typed(board)[0], moves)
        first, *others = self.games(board, pysol, moves, saved=True)
        if others:
            raise InputError(f"{others[0].place}: a second deal, and this command takes one")
        return first

    @property
    def _order(self) -> CardOrder:
        return CardOrder(self.top_first, self.dealing_order)

    def _is_reference(self, text: str) -> bool:
        return bool(self.resolve) and is_reference(text) and not os.path.lexists(text)

    def _typed(self, text: str) -> list[Deal]:
        if self._is_reference(text):
            return self._looked_up([text])
        redeals, text = split_limit(text)
        board, assumed = arrange_board(text, self._order)
        if assumed:
            tell(f"Note: {assumed}")
        return self._limited([Deal(board, "the board", redeals=redeals)])

    def _looked_up(self, texts: Iterable[str]) -> list[Deal]:
        assert self.resolve
        deals = []
        for found in self.resolve(list(map(read_reference, texts))):
            if isinstance(found, InputError):
                raise found
            deals.append(found)
        return self._limited(deals)

    def _limited(self, deals: list[Deal]) -> list[Deal]:
        if self.redeals is None:
            return deals
        return [replace(deal, redeals=self.redeals) for deal in deals]


def pysol_game(number: int) -> Deal:
    name = f"PySolFC game {number}"
    return Deal(pysol_deal(number), name, name, redeals=PYSOL_REDEALS)


def _after(deal: Deal, moves: str | None) -> Deal:
    return deal if moves is None else replace(deal, moves=read_moves(moves))
