"""Addresses that open a deal in the game that `crescent serve` runs."""

LOOPBACK, DEFAULT_PORT = "127.0.0.1", 8000
_GAME = f"http://{LOOPBACK}:{DEFAULT_PORT}/index.html"


def link_by_id(deal_id: str) -> str:
    """For a published deal: the game finds it in its pack."""
    return f"{_GAME}#deal={deal_id}"


def link_by_board(board: str, redeals: int) -> str:
    """For a deal in no pack, which the game's data does not hold."""
    return f"{_GAME}#board={board}&redeals={redeals}"
