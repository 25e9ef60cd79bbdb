"""The one reader of users' files: deals here, and logs of games in `logs`."""

from .card_spellings import count_cards, read_moves
from .deal_files.board_layouts import USUAL_ORDER, CardOrder, arrange_board, read_board
from .deal_files.checked_deals import Deal, Reading, Resolve, read_deals

__all__ = [
    "USUAL_ORDER",
    "CardOrder",
    "Deal",
    "Reading",
    "Resolve",
    "arrange_board",
    "count_cards",
    "read_board",
    "read_deals",
    "read_moves",
]
