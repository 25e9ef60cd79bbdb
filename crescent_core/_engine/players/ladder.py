"""The players of one fixed style each: random, noisy and undo."""

import hashlib
import sys
from collections.abc import Callable
from functools import partial

from crescent_core._engine.compiler import Record
from crescent_core._engine.position.translation import to_record
from crescent_core._engine.search.solutions import to_solution
from crescent_core.errors import InputError, quoted
from crescent_core.rules import MAX_REDEALS, Position

from .games import Table, back_up, new_table, play_at_random, play_by_plans
from .planner import Outlook, hint_outlook, new_planner

_SHORT_SIGHT = Outlook(nodes=150, noise=6)
_UNDO_SIGHT_PERCENT = 35
_UNDO_NOISE = 4
_UNDOS = (2, MAX_REDEALS, MAX_REDEALS, MAX_REDEALS)
"""Each undo goes back to the start of the round that has at most this many redeals left."""

Game = Callable[[], int]
"""Plays the next game and returns the cards left."""


def play_series(
    start: Position, player: str, games: int, seed: int
) -> tuple[int, int, Callable[[], str | None]]:
    """The wins, the cards left in all, and a function that spells out the shortest win."""
    if player not in _PLAYERS:
        raise InputError(f"{quoted(player)} is not a player: choose from {', '.join(_PLAYERS)}")
    digest = hashlib.sha256(f"{start.board}:{player}:{seed}".encode()).digest()
    table = new_table(int.from_bytes(digest[:8], "big", signed=True))
    play_game = _PLAYERS[player](table, to_record(start))
    wins, cards_left, winning_steps, fewest_moves = 0, 0, None, sys.maxsize
    for _ in range(games):
        left = play_game()
        if not left:
            end = table.now[0]
            if (moves := int(end["depth"]) + int(end["transfers"])) < fewest_moves:
                fewest_moves, winning_steps = moves, table.steps[: end["depth"]].copy()
        wins, cards_left = wins + (not left), cards_left + left
    return (
        wins,
        cards_left,
        lambda: None if winning_steps is None else to_solution(start, winning_steps),
    )


def _random_player(table: Table, start: Record) -> Game:
    return partial(play_at_random, table, start)


def _noisy_player(table: Table, start: Record) -> Game:
    return partial(play_by_plans, table, start, new_planner(_SHORT_SIGHT), _SHORT_SIGHT)


def _undo_player(table: Table, start: Record) -> Game:
    """Plans without noise, as far ahead as the hint; after a loss, backs up and varies it."""
    limit = int(start["redeals"])
    sight = hint_outlook(limit)
    first_left = play_by_plans(table, start, new_planner(sight), sight)
    first_steps, first_rounds = table.steps.copy(), table.round_starts.copy()
    outlook = Outlook(sight.nodes * _UNDO_SIGHT_PERCENT // 100, _UNDO_NOISE)
    planner = new_planner(outlook)

    def play_game() -> int:
        table.steps[:], table.round_starts[:], left = first_steps, first_rounds, first_left
        for undo, redeals in enumerate(_UNDOS, 1):
            if left:
                left = back_up(table, min(redeals, limit), planner, outlook, undo)
        return left

    return play_game


_PLAYERS = {"random": _random_player, "noisy": _noisy_player, "undo": _undo_player}
