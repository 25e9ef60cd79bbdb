"""The one reader of users' files: deals here, and played games in `logs`."""

from .deals import Deal, Resolve, read_deals

__all__ = ["Deal", "Resolve", "read_deals"]
