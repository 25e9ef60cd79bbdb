"""The one reader of users' files: deals here, and played games in `logs`."""

from .cards import USUAL_ORDER, CardOrder, arrange_board, count_cards, read_moves
from .deals import Deal, Resolve, read_deals

__all__ = [
    "USUAL_ORDER",
    "CardOrder",
    "Deal",
    "Resolve",
    "arrange_board",
    "count_cards",
    "read_deals",
    "read_moves",
]
