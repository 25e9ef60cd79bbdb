"""Seeded games by the simulated players. docs/levels.md describes each one."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

from ._budgets import MAX_GAMES
from ._engine.compiling import Array, Record
from ._engine.planning import Outlook, hint_outlook, new_planner
from ._engine.players import Table, back_up, new_table, play_at_random, play_by_plans
from ._engine.translating import to_record
from ._errors import InputError, quoted, require_whole_number
from ._rules import DEFAULT_REDEALS, MAX_REDEALS, Position, position_after
from ._solutions import to_solution

_SHORT_SIGHT = Outlook(nodes=150, noise=6)
_UNDO_SIGHT_PERCENT = 35
_UNDO_NOISE = 4
_UNDOS = (2, MAX_REDEALS, MAX_REDEALS, MAX_REDEALS)
"""Each undo goes back to the start of the round that has at most this many redeals left."""

Game = Callable[[], int]
"""Plays the next game and returns the cards left."""


@dataclass(frozen=True)
class Tally:
    games: int
    wins: int
    cards_left: int  # summed over the games
    _start: Position
    _winning_steps: Array | None

    @cached_property
    def solution(self) -> str | None:
        """The first game won, shortened and replayed by the reference rules."""
        steps = self._winning_steps
        return None if steps is None else to_solution(self._start, steps)


def play_games(
    board: str, player: str, games: int, *, redeals: int = DEFAULT_REDEALS, seed: int = 0
) -> Tally:
    """The board, the player and `seed` fix every game, so any batch gets the same tally."""
    games = require_whole_number("games", games, 1, MAX_GAMES)
    if player not in _PLAYERS:
        raise InputError(f"{quoted(player)} is not a player: choose from {', '.join(_PLAYERS)}")
    start = position_after(board, "", redeals)
    digest = hashlib.sha256(f"{board.strip()}:{player}:{seed}".encode()).digest()
    table = new_table(int.from_bytes(digest[:8], "big", signed=True))
    play_game = _PLAYERS[player](table, to_record(start))
    wins, cards_left, winning_steps = 0, 0, None
    for _ in range(games):
        left = play_game()
        if not left and not wins:
            winning_steps = table.steps[: table.now[0]["depth"]].copy()
        wins, cards_left = wins + (not left), cards_left + left
    return Tally(games, wins, cards_left, start, winning_steps)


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
