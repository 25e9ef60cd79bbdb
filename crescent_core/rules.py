"""A position in a game, and the moves that the rules allow there."""

from dataclasses import dataclass

from ._referee import STARTING_FOUNDATIONS, Referee
from .cards import Piles, card_of
from .errors import MalformedMoveError, quoted, require_whole_number
from .notation import format_board, parse_board, parse_moves

__all__ = ["DEFAULT_REDEALS", "MAX_REDEALS", "Position"]

DEFAULT_REDEALS = 4
MAX_REDEALS = 9

_RED = '<span style="color:#d33">{}</span>'
_AS_HTML = str.maketrans(
    {"T": "10", "C": "♣", "D": _RED.format("♦"), "H": _RED.format("♥"), "S": "♠"}
)


@dataclass(frozen=True, slots=True)
class Position:
    """Immutable and hashable. Make one with `start`; cards and moves are texts."""

    piles: Piles
    _foundation_ranks: tuple[int, ...]
    redeals_left: int

    @classmethod
    def start(cls, board: str, redeals: int = DEFAULT_REDEALS) -> "Position":
        piles, limit = parse_board(board), require_whole_number("redeals", redeals, 0, MAX_REDEALS)
        return cls(piles, tuple(STARTING_FOUNDATIONS.values()), limit)

    @property
    def board(self) -> str:
        """The piles in a board's notation."""
        return format_board(self.piles)

    @property
    def foundations(self) -> dict[str, int]:
        """The rank on top of each foundation, from 1 to 13, by the card that started it."""
        return dict(zip(STARTING_FOUNDATIONS, self._foundation_ranks, strict=True))

    @property
    def cards_left(self) -> int:
        return sum(map(len, self.piles))

    @property
    def won(self) -> bool:
        return not any(self.piles)

    def legal_moves(self) -> list[str]:
        return self._referee().legal_moves()

    def play(self, move: str) -> "Position":
        moves = parse_moves(move)
        if len(moves) != 1:
            raise MalformedMoveError(f"{quoted(move)} is not one move: `after` plays any number")
        referee = self._referee()
        referee.play(moves[0])
        return self._of(referee)

    def after(self, moves: str) -> "Position":
        """The position after moves separated by spaces. The error names the first illegal one."""
        referee = self._referee()
        referee.replay(parse_moves(moves))
        return self._of(referee)

    def _repr_html_(self) -> str:
        """The table, as a notebook shows it."""
        tops = [card_of(rank, start[1]) for start, rank in self.foundations.items()]
        rows = [("Up from the ace", tops[::2]), ("Down from the king", tops[1::2])]
        rows += [(f"Pile {number}", list(pile)) for number, pile in enumerate(self.piles, 1)]
        html = f"<table><caption>Top cards are last. Redeals left: {self.redeals_left}</caption>"
        for title, cards in rows:
            shown = " ".join(cards).translate(_AS_HTML)
            html += f'<tr><th>{title}</th><td style="text-align:left">{shown}</td></tr>'
        return html + "</table>"

    def _referee(self) -> Referee:
        return Referee(self.piles, self.foundations, self.redeals_left)

    @classmethod
    def _of(cls, referee: Referee) -> "Position":
        piles = tuple(map(tuple, referee.piles))
        return cls(piles, tuple(referee.foundations.values()), referee.redeals_left)
