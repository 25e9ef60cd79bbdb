"""The one reader of users' deals, in every format and spelling."""

from .deals import Deal, Reading, read_deals
from .spellings import count_cards, read_board, read_moves

__all__ = ["Deal", "Reading", "count_cards", "read_board", "read_deals", "read_moves"]
