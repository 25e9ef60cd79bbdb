"""The deals of PySolFC's Crescent, by game number."""

from pysol_cards.random import LCRandom31, MTRandom

from .cards import PILES, RANKS
from .errors import require_whole_number
from .notation import format_board

__all__ = ["MAX_PYSOL_GAME", "PYSOL_REDEALS", "pysol_deal"]

PYSOL_REDEALS = 3
MAX_PYSOL_GAME = 10**20 - 1

_FIRST_TWISTER_GAME = 32_000
_DECK = [rank + suit for suit in "CSHD" for rank in RANKS]


def pysol_deal(game: int) -> str:
    """The board that PySolFC lays out for this game number."""
    require_whole_number("the PySolFC game number", game, 1, MAX_PYSOL_GAME)
    generator = LCRandom31(game) if game < _FIRST_TWISTER_GAME else MTRandom(game)
    shuffled = generator.shuffle([(deck, card) for deck in (1, 2) for card in _DECK])
    # The first deck's aces and kings start the foundations; the rest go out in rows, last first.
    cards = [card for deck, card in shuffled[::-1] if deck == 2 or card[0] not in "AK"]
    return format_board(cards[pile::PILES] for pile in range(PILES))
