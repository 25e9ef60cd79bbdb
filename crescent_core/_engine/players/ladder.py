"""The players of one fixed style each: random, noisy and undo."""

import hashlib
from collections.abc import Callable

from crescent_core._engine.position.translation import to_record
from crescent_core._engine.search.solutions import to_solution
from crescent_core.errors import InputError, quoted
from crescent_core.rules import Position

from .games import AT_RANDOM, BY_PLANS, WITH_UNDOS, new_score, new_table, play_games
from .planner import Outlook, hint_outlook, new_planner

_WAYS = {"random": AT_RANDOM, "noisy": BY_PLANS, "undo": WITH_UNDOS}
_SHORT_SIGHT = Outlook(nodes=150, noise=6)
_UNDO_SIGHT_PERCENT = 35
_UNDO_NOISE = 4
_GAMES_A_CALL = 100
"""Compiled code ignores Ctrl-C, so it hands back control this often."""


def play_series(
    start: Position, player: str, games: int, seed: int
) -> tuple[int, int, Callable[[], str | None]]:
    """The wins, the cards left in all, and a function that spells out the shortest win."""
    if player not in _WAYS:
        raise InputError(f"{quoted(player)} is not a player: choose from {', '.join(_WAYS)}")
    digest = hashlib.sha256(f"{start.board}:{player}:{seed}".encode()).digest()
    table, record = new_table(int.from_bytes(digest[:8], "big", signed=True)), to_record(start)
    first, outlook = table, _SHORT_SIGHT
    if player == "undo":
        # It plans without noise, as far ahead as the hint; after a loss, it backs up and varies.
        sight = hint_outlook(start.redeals_left)
        play_games(first, first, new_score(), record, BY_PLANS, new_planner(sight), sight, 1)
        table = new_table(int(first.dice[0]))
        outlook = Outlook(sight.nodes * _UNDO_SIGHT_PERCENT // 100, _UNDO_NOISE)
    score, planner = new_score(), new_planner(outlook)
    for played in range(0, games, _GAMES_A_CALL):
        count = min(_GAMES_A_CALL, games - played)
        play_games(table, first, score, record, _WAYS[player], planner, outlook, count)
    wins, cards_left, _, steps = score.counts[0].item()
    return wins, cards_left, lambda: to_solution(start, score.shortest[:steps]) if wins else None
