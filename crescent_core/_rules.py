"""The rules of Crescent in plain Python: the referee of every solution."""

from collections.abc import Iterable

from ._cards import ACE, KING, PILES, SUITS, Board, Card, are_neighbours
from ._errors import IllegalMoveError, require_whole_number
from ._moves import SIDES, Move, Redeal, Side, ToFoundation, ToPile, Transfer, other_side
from ._notation import parse_board, parse_moves

DEFAULT_REDEALS = 4
MAX_REDEALS = 9

_STARTING_RANK: dict[Side, int] = {"A": ACE, "K": KING}
_STEP: dict[Side, int] = {"A": 1, "K": -1}
_SIDE_NAME: dict[Side, str] = {"A": "ace", "K": "king"}


class Position:
    """A game in progress. `foundations[suit, side]` is the rank of that foundation's top card."""

    def __init__(self, board: Iterable[Iterable[Card]], redeals: int = DEFAULT_REDEALS) -> None:
        self.piles = [list(pile) for pile in board]
        self.foundations = {(suit, side): _STARTING_RANK[side] for suit in SUITS for side in SIDES}
        self.redeals_left = require_whole_number("redeals", redeals, 0, MAX_REDEALS)

    def copy(self) -> "Position":
        twin = Position(self.piles, self.redeals_left)
        twin.foundations = dict(self.foundations)
        return twin

    def cards_left(self) -> int:
        return sum(map(len, self.piles))

    def is_won(self) -> bool:
        return self.cards_left() == 0

    def legal_moves(self) -> list[Move]:
        candidates: list[Move] = [
            *(ToFoundation(pile, side) for pile in range(PILES) for side in SIDES),
            *(ToPile(pile, target) for pile in range(PILES) for target in range(PILES)),
            *(Transfer(suit, side) for suit in SUITS for side in SIDES),
            Redeal(),
        ]
        return [move for move in candidates if self.objection(move) is None]

    def objection(self, move: Move) -> str | None:
        """Why the move is illegal here, or None if it is legal."""
        match move:
            case ToFoundation(pile) | ToPile(pile) if not self.piles[pile]:
                return f"pile {pile + 1} is empty"
            case ToFoundation(pile, side):
                return self._foundation_objection(self.piles[pile][-1], side)
            case ToPile(pile, target):
                return self._pile_objection(self.piles[pile][-1], target)
            case Transfer(suit, source):
                return self._transfer_objection(suit, source)
            case _:
                return None if self.redeals_left else "no redeal is left"

    def play(self, move: Move) -> None:
        if objection := self.objection(move):
            raise IllegalMoveError(objection)
        match move:
            case ToFoundation(pile, side):
                card = self.piles[pile].pop()
                self.foundations[card.suit, side] = card.rank
            case ToPile(pile, target):
                self.piles[target].append(self.piles[pile].pop())
            case Transfer(suit, source):
                self.foundations[suit, other_side(source)] = self.foundations[suit, source]
                self.foundations[suit, source] -= _STEP[source]
            case Redeal():
                self.piles = [pile[1:] + pile[:1] for pile in self.piles]
                self.redeals_left -= 1

    def _foundation_objection(self, card: Card, side: Side) -> str | None:
        top = Card(self.foundations[card.suit, side], card.suit)
        if card.rank != top.rank + _STEP[side]:
            return f"{card} does not follow {top} on the {_SIDE_NAME[side]} foundation"
        return None

    def _pile_objection(self, card: Card, target: int) -> str | None:
        if not self.piles[target]:
            return f"pile {target + 1} is empty, and nothing goes on an empty pile"
        top = self.piles[target][-1]
        if not are_neighbours(card, top):
            return f"{card} does not go on {top}: it takes the same suit, one rank up or down"
        return None

    def _transfer_objection(self, suit: str, source: Side) -> str | None:
        if self.foundations[suit, "A"] + 1 != self.foundations[suit, "K"]:
            return "the two foundations of that suit do not meet"
        if self.foundations[suit, source] == _STARTING_RANK[source]:
            return f"the starting {_SIDE_NAME[source]} never moves"
        return None


def replay(board: Board, moves: Iterable[Move], redeals: int = DEFAULT_REDEALS) -> Position:
    """The position after the moves. The error names the first illegal one."""
    position = Position(board, redeals)
    for number, move in enumerate(moves, 1):
        try:
            position.play(move)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"move {number}, {move}, is illegal: {error}") from None
    return position


def position_after(board: str, moves: str, redeals: int) -> Position:
    """`replay` for a board and moves in notation."""
    return replay(parse_board(board), parse_moves(moves), redeals)
