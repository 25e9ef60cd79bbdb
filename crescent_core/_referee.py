"""The rules of Crescent in plain Python: the referee of every solution."""

from collections.abc import Iterable, Mapping

from .cards import ACE, KING, RANK_OF, SUITS, are_neighbours, card_of
from .errors import IllegalMoveError
from .notation import (
    FOUNDATION_MOVES,
    MEANINGS,
    OTHER_SIDE,
    PILE_MOVES,
    REDEAL_MOVE,
    SIDES,
    TRANSFERS,
    ToFoundation,
    ToPile,
    Transfer,
)

_STARTING_RANK = {"A": ACE, "K": KING}
_STEP = {"A": 1, "K": -1}
_SIDE_NAME = {"A": "ace", "K": "king"}

STARTING_FOUNDATIONS = {side + suit: _STARTING_RANK[side] for suit in SUITS for side in SIDES}


class Referee:
    """A game that changes in place, which replays many moves faster than `Position.play`."""

    def __init__(
        self, piles: Iterable[Iterable[str]], foundations: Mapping[str, int], redeals_left: int
    ) -> None:
        self.piles = [list(pile) for pile in piles]
        self.foundations = dict(foundations)
        self.redeals_left = redeals_left

    def objection(self, move: str) -> str | None:
        """Why the move is illegal here, or None if it is legal."""
        # Every solution passes through here, and `match` would double the time that it takes.
        meaning = MEANINGS[move]
        if meaning is None:
            return None if self.redeals_left else "no redeal is left"
        if isinstance(meaning, Transfer):
            return self._transfer_objection(*meaning)
        if not (pile := self.piles[meaning.pile]):
            return f"pile {meaning.pile + 1} is empty"
        if isinstance(meaning, ToFoundation):
            return self._foundation_objection(pile[-1], meaning.side)
        return self._pile_objection(pile[-1], meaning.target)

    def legal_moves(self) -> list[str]:
        """Only piles that show the same suit are worth asking about."""
        suits = [pile[-1][1] if pile else None for pile in self.piles]
        between = [
            PILE_MOVES[pile][target]
            for pile, suit in enumerate(suits)
            for target, other in enumerate(suits)
            if suit and suit == other
        ]
        moves = (*FOUNDATION_MOVES, *between, *TRANSFERS, REDEAL_MOVE)
        return [move for move in moves if self.objection(move) is None]

    def play(self, move: str) -> None:
        if objection := self.objection(move):
            raise IllegalMoveError(objection)
        meaning = MEANINGS[move]
        if isinstance(meaning, ToFoundation):
            card = self.piles[meaning.pile].pop()
            self.foundations[meaning.side + card[1]] = RANK_OF[card]
        elif isinstance(meaning, ToPile):
            self.piles[meaning.target].append(self.piles[meaning.pile].pop())
        elif isinstance(meaning, Transfer):
            suit, source = meaning
            self.foundations[OTHER_SIDE[source] + suit] = self.foundations[source + suit]
            self.foundations[source + suit] -= _STEP[source]
        else:
            self.piles = [pile[1:] + pile[:1] for pile in self.piles]
            self.redeals_left -= 1

    def replay(self, moves: Iterable[str]) -> None:
        """The error names the first illegal move."""
        for number, move in enumerate(moves, 1):
            try:
                self.play(move)
            except IllegalMoveError as error:
                raise IllegalMoveError(f"move {number}, {move}, is illegal: {error}") from None

    def _foundation_objection(self, card: str, side: str) -> str | None:
        rank = self.foundations[side + card[1]]
        if RANK_OF[card] != rank + _STEP[side]:
            top = card_of(rank, card[1])
            return f"{card} does not follow {top} on the {_SIDE_NAME[side]} foundation"
        return None

    def _pile_objection(self, card: str, target: int) -> str | None:
        if not self.piles[target]:
            return f"pile {target + 1} is empty, and nothing goes on an empty pile"
        top = self.piles[target][-1]
        if not are_neighbours(card, top):
            return f"{card} does not go on {top}: it takes the same suit, one rank up or down"
        return None

    def _transfer_objection(self, suit: str, source: str) -> str | None:
        if self.foundations["A" + suit] + 1 != self.foundations["K" + suit]:
            return "the two foundations of that suit do not meet"
        if self.foundations[source + suit] == _STARTING_RANK[source]:
            return f"the starting {_SIDE_NAME[source]} never moves"
        return None
